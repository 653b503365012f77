package io.berth.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Input for a parser that reads files. It goes under the build's folder, since jqwik knows nothing of {@code @TempDir}. */
public final class FuzzFiles {
    public static final Path FOLDER = Path.of("target", "fuzz").toAbsolutePath();

    private FuzzFiles() {}

    public static Path write(String name, byte[] content) {
        try {
            return Files.write(Files.createDirectories(FOLDER).resolve(name), content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
