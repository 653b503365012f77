package io.berth.runner.os;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The small files of /proc and /sys, which have no size and may vanish. */
public final class KernelFiles {
    private static final int READ_BYTES = 1024;

    private KernelFiles() {}

    /** One character for each byte. */
    public static Optional<String> read(String path) {
        try (InputStream file = new FileInputStream(path)) {
            StringBuilder text = new StringBuilder();
            byte[] buffer = new byte[READ_BYTES];
            for (int count = file.read(buffer); count > 0; count = file.read(buffer)) {
                text.append(new String(buffer, 0, count, StandardCharsets.ISO_8859_1));
            }
            return Optional.of(text.toString());
        } catch (IOException goneOrForbidden) {
            return Optional.empty();
        }
    }
}
