package io.berth.bench;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A trace that cannot be used. The message is a sentence for the person who named it. */
final class TraceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    TraceException(String sentence) {
        super(sentence);
    }

    static TraceException unreadable(Path file, IOException cause) {
        String why = cause.getMessage();
        if (cause instanceof NoSuchFileException) {
            why = "there is no such file";
        } else if (cause instanceof AccessDeniedException) {
            why = "permission denied";
        }
        return new TraceException("cannot read " + file + ": " + why + ".");
    }
}
