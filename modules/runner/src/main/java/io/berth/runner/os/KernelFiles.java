package io.berth.runner.os;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.StringTokenizer;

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

    /** Empty unless the text is a whole number from 0 to the most that a long holds. */
    public static OptionalLong number(String text) {
        try {
            long number = Long.parseLong(text.strip());
            return number < 0 ? OptionalLong.empty() : OptionalLong.of(number);
        } catch (NumberFormatException other) {
            return OptionalLong.empty();
        }
    }

    /** The pids in a list of them, without anything else that it may hold. */
    public static List<Integer> pids(String text) {
        List<Integer> pids = new ArrayList<>();
        for (StringTokenizer words = new StringTokenizer(text); words.hasMoreTokens(); ) {
            long pid = number(words.nextToken()).orElse(Long.MAX_VALUE);
            if (pid <= Integer.MAX_VALUE) {
                pids.add((int) pid);
            }
        }
        return pids;
    }
}
