package io.berth.scheduling;

import io.berth.api.BerthException;

final class Refusals {
    private Refusals() {}

    /** The code and sentence with which the command is refused. */
    static String refusalOf(Runnable command) {
        try {
            command.run();
        } catch (BerthException refusal) {
            return refusal.getMessage();
        }
        throw new AssertionError("the command was accepted");
    }
}
