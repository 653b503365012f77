package io.berth.runner.logs;

import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * Logs that are links to a file of the user's, which a later attempt may rename at any moment. The supervisor first
 * makes a successor link to the new name, then renames the file, then puts the successor in the log's place. So at
 * every moment one of the two leads to the attempt's bytes, and a reader needs no lock.
 */
public final class LogLinks {
    /** A log's file is renamed once. */
    private static final int TRIES = 3;

    private LogLinks() {}

    /** The stdout log of another attempt of the same task. */
    public static Path ofAttempt(Path log, AttemptId id, int number) {
        return log.resolveSibling(Ids.format(id.toBuilder().setNumber(number).build()) + Expiry.STDOUT_SUFFIX);
    }

    public static Path successor(Path log) {
        return log.resolveSibling(log.getFileName() + ".next");
    }

    /** Empty if it is missing, or is not a regular file: opening a pipe would block. */
    static Optional<FileChannel> open(Path log) throws IOException {
        for (int tried = 0; tried < TRIES; tried++) {
            Path file = locate(log);
            Optional<FileChannel> opened = openRegular(file);
            if ((opened.isPresent() && file.equals(log)) || file.equals(locate(log))) {
                return opened;
            }
            if (opened.isPresent()) {
                opened.get().close();
            }
        }
        throw new IOException("the link " + log + " keeps changing");
    }

    private static Path locate(Path log) throws IOException {
        if (!Files.isSymbolicLink(log)) {
            return log;
        }
        Optional<Path> renamed = target(successor(log)).filter(Files::exists);
        return renamed.isPresent() ? renamed.get() : target(log).orElse(log);
    }

    private static Optional<Path> target(Path link) throws IOException {
        try {
            return Optional.of(link.resolveSibling(Files.readSymbolicLink(link)));
        } catch (NoSuchFileException | NotLinkException gone) {
            return Optional.empty();
        }
    }

    private static Optional<FileChannel> openRegular(Path file) throws IOException {
        try {
            return Files.isRegularFile(file) ? Optional.of(FileChannel.open(file)) : Optional.empty();
        } catch (NoSuchFileException gone) {
            return Optional.empty();
        }
    }
}
