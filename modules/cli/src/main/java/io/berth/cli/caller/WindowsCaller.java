package io.berth.cli.caller;

import com.sun.jna.NativeLibrary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The caller on Windows. Before {@code main} sees its arguments, Java's launcher expands their wildcards and replaces
 * what the ANSI code page lacks, so they are taken from the command line again.
 */
final class WindowsCaller {
    private WindowsCaller() {}

    static Caller ofThisProcess(List<String> decoded) {
        List<String> words = split(NativeLibrary.getInstance("kernel32")
                .getFunction("GetCommandLineW")
                .invokeString(new Object[0], /* wide= */ true));
        int jarOption = words.indexOf("-jar");
        Map<String, String> environment = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        environment.putAll(System.getenv());
        // Such as "=C:", in which cmd.exe keeps its own state.
        environment.keySet().removeIf(name -> name.startsWith("="));
        return new Caller(
                jarOption < 0 ? decoded : words.subList(jarOption + 2, words.size()),
                environment,
                System.getProperty("user.dir"));
    }

    /** By the C runtime's rules. */
    static List<String> split(String line) {
        List<String> words = new ArrayList<>();
        StringBuilder word = new StringBuilder();
        boolean begun = false;
        boolean inQuotes = false;
        int backslashes = 0;
        for (int at = 0; at < line.length(); at++) {
            char character = line.charAt(at);
            boolean separates = !inQuotes && (character == ' ' || character == '\t');
            if (character == '"') {
                word.setLength(word.length() - (backslashes + 1) / 2);
                if (backslashes % 2 == 1) {
                    word.append('"');
                } else if (inQuotes && line.startsWith("\"\"", at)) {
                    word.append(line.charAt(++at));
                } else {
                    inQuotes = !inQuotes;
                }
            } else if (!separates) {
                word.append(character);
            } else if (begun) {
                words.add(word.toString());
                word.setLength(0);
            }
            begun = !separates;
            backslashes = character == '\\' ? backslashes + 1 : 0;
        }
        if (begun) {
            words.add(word.toString());
        }
        return words;
    }
}
