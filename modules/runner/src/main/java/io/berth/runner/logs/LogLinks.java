package io.berth.runner.logs;

import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotLinkException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Logs that are links to a file of the user's, which a later attempt may rename at any moment. The supervisor first
 * makes a successor link to the new name, then renames the file, then puts the successor in the log's place. So at
 * every moment one of the two leads to the attempt's bytes, and a reader needs no lock.
 *
 * <p>Where links cannot be made, a pointer stands in for the log: a file that lists paths, of which the first that exists counts.
 */
public final class LogLinks {
    /** A log's file is renamed once. */
    private static final int TRIES = 3;

    private static final int MAX_ATTEMPTS_SEARCHED = 1000;

    private LogLinks() {}

    /** The same log of another attempt of the same task. */
    public static Path ofAttempt(Path log, AttemptId id, int number) {
        return log.resolveSibling(Ids.format(id.toBuilder().setNumber(number).build())
                + (log.toString().endsWith(Expiry.STDERR_SUFFIX) ? Expiry.STDERR_SUFFIX : Expiry.STDOUT_SUFFIX));
    }

    public static Path successor(Path log) {
        return log.resolveSibling(log.getFileName() + ".next");
    }

    /** The latest earlier attempt whose log passes the test, or else the one before. Those since may never have started, or run elsewhere. */
    public static int lastWriter(Path log, AttemptId id, Predicate<Path> leadsToFile) {
        int previous = id.getNumber() - 1;
        for (int number = previous; number > Math.max(0, previous - MAX_ATTEMPTS_SEARCHED); number--) {
            if (leadsToFile.test(ofAttempt(log, id, number))) {
                return number;
            }
        }
        return previous;
    }

    public static void point(Path log, List<Path> files) throws IOException {
        Path draft =
                Files.write(successor(log), files.stream().map(Path::toString).toList());
        PrivateFiles.replace(draft, pointer(log));
    }

    /** Empty if the log has no pointer. */
    public static List<Path> pointedTo(Path log) throws IOException {
        try {
            return Files.readAllLines(pointer(log)).stream().map(Path::of).toList();
        } catch (NoSuchFileException | InvalidPathException absentOrDamaged) {
            return List.of();
        }
    }

    static Path pointer(Path log) {
        return log.resolveSibling(log.getFileName() + ".path");
    }

    static boolean leadsElsewhere(Path log) {
        return Files.isSymbolicLink(log) || Files.isRegularFile(pointer(log));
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
            return Files.isRegularFile(pointer(log))
                    ? pointedTo(log).stream().filter(Files::exists).findFirst().orElse(log)
                    : log;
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
