package io.berth.cli.here;

/** A program could not be started. The message is a clause that says why. */
public final class StartFailure extends Exception {
    private static final long serialVersionUID = 1L;

    StartFailure(String message) {
        super(message);
    }
}
