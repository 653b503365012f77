package io.berth.cli.commands;

/** Options that parse, but make no sense together. */
public final class UsageException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UsageException(String message) {
        super(message);
    }
}
