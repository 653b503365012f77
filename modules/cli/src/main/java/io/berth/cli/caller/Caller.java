package io.berth.cli.caller;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What the person typed and where they stand, as {@link RawText}. The JVM replaces bytes that its locale cannot decode,
 * so on Linux all of it is read again from {@code /proc}.
 */
public record Caller(List<String> arguments, Map<String, String> environment, String directory) {
    /** The launcher overrides LC_ALL for the JVM, and passes the caller's here as "unset" or "set:VALUE". */
    private static final String LOCALE_PROPERTY = "berth.caller.LC_ALL";

    public static Caller ofThisProcess(String[] arguments) {
        if (os().equals("windows")) {
            return WindowsCaller.ofThisProcess(List.of(arguments));
        }
        return new Caller(exactArguments(List.of(arguments)), exactEnvironment(), exactDirectory());
    }

    /** As in a node's {@code ad.os}. */
    public static String os() {
        String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
        if (name.startsWith("windows")) {
            return "windows";
        }
        return name.startsWith("mac") ? "darwin" : name;
    }

    private static List<String> exactArguments(List<String> decoded) {
        List<String> words = readWords("/proc/self/cmdline").orElse(decoded);
        List<String> last = words.subList(Math.max(0, words.size() - decoded.size()), words.size());
        // They differ if the arguments did not come from the command line, or the kernel cut it short.
        return asciiOf(last).equals(asciiOf(decoded)) ? last : decoded;
    }

    private static String asciiOf(List<String> words) {
        StringBuilder ascii = new StringBuilder();
        for (String word : words) {
            for (int at = 0; at < word.length(); at++) {
                if (word.charAt(at) < 0x80) {
                    ascii.append(word.charAt(at));
                }
            }
            ascii.append('\0');
        }
        return ascii.toString();
    }

    private static Map<String, String> exactEnvironment() {
        Map<String, String> environment = new LinkedHashMap<>();
        Optional<List<String>> entries = readWords("/proc/self/environ");
        if (entries.isEmpty()) {
            environment.putAll(System.getenv());
        }
        for (String entry : entries.orElse(List.of())) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                environment.putIfAbsent(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }

        String locale = System.getProperty(LOCALE_PROPERTY, "");
        if (locale.equals("unset")) {
            environment.remove("LC_ALL");
        } else if (locale.startsWith("set:")) {
            environment.put("LC_ALL", locale.substring("set:".length()));
        }
        return environment;
    }

    private static String exactDirectory() {
        try {
            return RawPaths.text(Files.readSymbolicLink(Path.of("/proc/self/cwd")));
        } catch (IOException notLinux) {
            return System.getProperty("user.dir");
        }
    }

    private static Optional<List<String>> readWords(String nulTerminatedFile) {
        byte[] bytes;
        try {
            bytes = Files.readAllBytes(Path.of(nulTerminatedFile));
        } catch (IOException notLinux) {
            return Optional.empty();
        }
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int at = 0; at < bytes.length; at++) {
            if (bytes[at] == 0) {
                words.add(RawText.decode(Arrays.copyOfRange(bytes, start, at)));
                start = at + 1;
            }
        }
        return Optional.of(words);
    }
}
