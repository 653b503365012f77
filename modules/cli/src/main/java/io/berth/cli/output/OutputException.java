package io.berth.cli.output;

import java.io.IOException;

/** A result could not be written. */
public final class OutputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean readerLeft;

    OutputException(IOException cause) {
        super("cannot write the output: " + cause.getMessage(), cause);
        // Java gives no errno. Unix says "Broken pipe", and Windows "The pipe is being closed".
        this.readerLeft = String.valueOf(cause.getMessage()).contains("pipe");
    }

    /** True after {@code | head}, which is no failure, unlike a full disk. */
    public boolean readerLeft() {
        return readerLeft;
    }
}
