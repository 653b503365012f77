package io.berth.batch;

/** A command is missing or could not be started, so it is certain to have done nothing. */
final class NotRunException extends BatchException {
    private static final long serialVersionUID = 1L;

    NotRunException(String message) {
        super(message);
    }

    NotRunException(String message, Throwable cause) {
        super(message, cause);
    }
}
