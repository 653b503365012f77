package io.berth.batch;

/** A batch system or host refused, or gave no usable answer. The message names the command and quotes its own words. */
public class BatchException extends Exception {
    private static final long serialVersionUID = 1L;

    public BatchException(String message) {
        super(message);
    }

    public BatchException(String message, Throwable cause) {
        super(message, cause);
    }
}
