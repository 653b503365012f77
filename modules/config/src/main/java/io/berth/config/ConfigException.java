package io.berth.config;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** A fault in how a node is set up. The message is a sentence for a person: the cause, then the fix. */
public final class ConfigException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public ConfigException(String sentence) {
        super(sentence);
    }

    public ConfigException(String sentence, Throwable cause) {
        super(sentence, cause);
    }

    /** Reads "Cannot {@code action}: the system's reason. {@code fix}". */
    public static ConfigException cannot(String action, IOException cause, String fix) {
        return new ConfigException("Cannot " + action + ": " + reason(cause) + ". " + fix, cause);
    }

    // The JDK's commonest file errors carry the path and no words.
    private static String reason(IOException cause) {
        if (cause instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (cause instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        if (cause instanceof FileAlreadyExistsException existing) {
            return existing.getFile() + " is in the way";
        }
        String reason = cause instanceof FileSystemException failure ? failure.getReason() : cause.getMessage();
        return Objects.requireNonNullElse(reason, cause.toString());
    }
}
