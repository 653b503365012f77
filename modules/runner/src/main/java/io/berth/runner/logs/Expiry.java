package io.berth.runner.logs;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One sweep for old logs. It deletes an attempt's two logs together, and no file that is not a log or that a log links to. */
record Expiry(Instant before, Set<String> keptAttempts) {
    static final String STDOUT_SUFFIX = ".out";
    static final String STDERR_SUFFIX = ".err";

    private static final Pattern FOLDER = Pattern.compile("[0-9]+");
    private static final Pattern LOG = Pattern.compile("([0-9]+\\.[0-9]+\\.[0-9]+)\\.(out|err)");

    int sweep(Path root) throws IOException {
        if (Files.notExists(root)) {
            return 0;
        }
        int attempts = 0;
        try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, Expiry::isLogFolder)) {
            for (Path folder : folders) {
                boolean wasOld = isOldOrMissing(folder); // Deleting from a folder makes it new.
                attempts += sweepFolder(folder);
                if (wasOld) {
                    deleteIfEmpty(folder);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
        return attempts;
    }

    private int sweepFolder(Path folder) throws IOException {
        int attempts = 0;
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Matcher log = LOG.matcher(file.getFileName().toString());
                if (log.matches() && !keptAttempts.contains(log.group(1)) && deleteIfOld(folder, log.group(1))) {
                    attempts++;
                }
            }
        }
        return attempts;
    }

    private boolean deleteIfOld(Path folder, String attempt) throws IOException {
        Path stdout = folder.resolve(attempt + STDOUT_SUFFIX);
        Path stderr = folder.resolve(attempt + STDERR_SUFFIX);
        if (!isOldOrMissing(stdout) || !isOldOrMissing(stderr)) {
            return false;
        }
        Files.deleteIfExists(LogLinks.successor(stdout));
        Files.deleteIfExists(LogLinks.pointer(stdout));
        Files.deleteIfExists(LogLinks.successor(stderr));
        Files.deleteIfExists(LogLinks.pointer(stderr));
        AttemptFiles.remove(stdout);
        boolean hadStdout = Files.deleteIfExists(stdout);
        boolean hadStderr = Files.deleteIfExists(stderr);
        return hadStdout || hadStderr;
    }

    private boolean isOldOrMissing(Path path) throws IOException {
        try {
            return Files.getLastModifiedTime(path, LinkOption.NOFOLLOW_LINKS)
                    .toInstant()
                    .isBefore(before);
        } catch (NoSuchFileException e) {
            return true;
        }
    }

    private static boolean isLogFolder(Path path) {
        return FOLDER.matcher(path.getFileName().toString()).matches()
                && Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS);
    }

    private static void deleteIfEmpty(Path folder) throws IOException {
        try {
            Files.deleteIfExists(folder);
        } catch (DirectoryNotEmptyException e) {
            // It still holds younger logs.
        }
    }
}
