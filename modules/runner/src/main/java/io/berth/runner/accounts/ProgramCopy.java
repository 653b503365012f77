package io.berth.runner.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A copy of Berth's classes that every account can read, as it may not be able to read the checkout. It blocks. */
final class ProgramCopy {
    private ProgramCopy() {}

    /** Returns the copy's class path. A supervisor that runs from an older copy has its jar open, and keeps it. */
    static synchronized List<File> refresh(List<File> classPath, Path directory) throws IOException {
        List<Path> entries =
                classPath.stream().filter(File::exists).map(File::toPath).toList();
        Path copy = directory.resolve(fingerprint(entries));
        if (Files.notExists(copy)) {
            deleteTree(directory);
            AccountsDirectory.make(directory, "rwxr-xr-x");
            Path partial = directory.resolve("partial");
            AccountsDirectory.make(partial, "rwx------");
            for (int i = 0; i < entries.size(); i++) {
                copyTree(entries.get(i), partial.resolve(Integer.toString(i)));
            }
            AccountsDirectory.make(partial, "rwxr-xr-x");
            Files.move(partial, copy, StandardCopyOption.ATOMIC_MOVE);
        }
        return IntStream.range(0, entries.size())
                .mapToObj(i -> copy.resolve(Integer.toString(i)).toFile())
                .toList();
    }

    private static String fingerprint(List<Path> entries) throws IOException {
        StringBuilder listing = new StringBuilder();
        for (Path entry : entries) {
            for (Path file : filesUnder(entry)) {
                listing.append(file + " " + Files.size(file) + " " + Files.getLastModifiedTime(file) + "\n");
            }
        }
        return UUID.nameUUIDFromBytes(listing.toString().getBytes(UTF_8)).toString();
    }

    private static void copyTree(Path from, Path to) throws IOException {
        for (Path file : filesUnder(from)) {
            Path copy = to.resolve(from.relativize(file));
            if (Files.isDirectory(file)) {
                AccountsDirectory.make(copy, "rwxr-xr-x");
            } else {
                Files.copy(file, copy);
                Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-r--r--"));
            }
        }
    }

    static void deleteTree(Path top) throws IOException {
        if (Files.exists(top)) {
            try (Stream<Path> files = Files.walk(top)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static List<Path> filesUnder(Path top) throws IOException {
        try (Stream<Path> files = Files.walk(top, FileVisitOption.FOLLOW_LINKS)) {
            return files.sorted().toList();
        }
    }
}
