package io.berth.runner.windows;

import io.berth.runner.os.StartException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a program as cmd.exe would in the job's place: in its directory, and then along its own PATH. */
record Programs(Path directory, String searchPath) {
    private static final List<String> SUFFIXES = List.of(".com", ".exe", ".bat", ".cmd");

    static boolean isBatchFile(Path program) {
        String name = program.toString().toLowerCase(Locale.ROOT);
        return name.endsWith(".bat") || name.endsWith(".cmd");
    }

    Optional<Path> find(String name) {
        boolean hasSuffix = SUFFIXES.stream().anyMatch(name.toLowerCase(Locale.ROOT)::endsWith);
        return firstFile(name, hasSuffix ? List.of("") : SUFFIXES);
    }

    StartException whyNotFound(String name) {
        String quoted = StartException.quote(name);
        if (firstFile(name, List.of("")).isPresent()) {
            return StartException.ofJob("Windows cannot run " + quoted + " by itself; put its interpreter before it");
        }
        return StartException.ofJob("the program " + quoted
                + (isPath(name)
                        ? " does not exist"
                        : " was not found in the PATH " + StartException.quote(searchPath)));
    }

    private Optional<Path> firstFile(String name, List<String> suffixes) {
        Stream<String> folders =
                isPath(name) ? Stream.of("") : Stream.of((";" + searchPath.replace("\"", "")).split(";", -1));
        return folders.flatMap(folder -> suffixes.stream().flatMap(suffix -> file(folder, name + suffix).stream()))
                .findFirst();
    }

    private Optional<Path> file(String folder, String name) {
        try {
            Path file = directory.resolve(folder).resolve(name).normalize();
            // Links are not followed, since Java cannot follow the aliases by which Store apps such as Python are run.
            return Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !Files.isDirectory(file)
                    ? Optional.of(file)
                    : Optional.empty();
        } catch (InvalidPathException noSuchName) {
            return Optional.empty();
        }
    }

    private static boolean isPath(String name) {
        return name.contains("\\") || name.contains("/") || name.contains(":");
    }
}
