package io.berth.cli.caller;

import io.berth.config.SignalHandlers;

/** The signals that ask a command to end. */
public enum Signal {
    HUP(1),
    INT(2),
    TERM(15);

    private final int number;

    Signal(int number) {
        this.number = number;
    }

    /** How a shell reports a process that the signal ended. */
    public static int exitCode(int signalNumber) {
        return 128 + signalNumber;
    }

    public int exitCode() {
        return exitCode(number);
    }

    public void handle(Runnable handler) {
        SignalHandlers.handle(name(), handler);
    }
}
