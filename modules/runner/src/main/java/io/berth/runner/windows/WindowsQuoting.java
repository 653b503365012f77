package io.berth.runner.windows;

import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A Windows process gets one string and splits it itself. These make the strings that come apart as they should. */
final class WindowsQuoting {
    private static final Pattern PLAIN_FOR_PROGRAM = Pattern.compile("[^\\s\"'*?]+");
    private static final Pattern PLAIN_FOR_CMD = Pattern.compile("[\\p{L}\\p{N}#$*+\\-./:?@\\\\_]+");

    private WindowsQuoting() {}

    /** For the C runtime's rules, which nearly every program follows. Quotes also keep some from expanding wildcards. */
    static String forProgram(List<String> words) {
        // In the first word a backslash escapes nothing, and no file's name has a quote.
        StringJoiner line = new StringJoiner(" ").add('"' + words.get(0) + '"');
        words.stream()
                .skip(1)
                .forEach(word -> line.add(PLAIN_FOR_PROGRAM.matcher(word).matches() ? word : quoted(word, "\\\"")));
        return line.toString();
    }

    /**
     * For a batch file or one of cmd.exe's own commands. It knows no escape for a quote, so that is doubled, which keeps
     * every operator within quotes.
     */
    static String forCmd(List<String> words) {
        return words.stream()
                .map(word -> PLAIN_FOR_CMD.matcher(word).matches() ? word : quoted(word, "\"\""))
                .collect(Collectors.joining(" "));
    }

    /** Backslashes count as escapes only before a quote, so only there are they doubled. */
    private static String quoted(String word, String escapedQuote) {
        StringBuilder quoted = new StringBuilder("\"");
        int backslashes = 0;
        for (int at = 0; at < word.length(); at++) {
            char character = word.charAt(at);
            if (character == '"') {
                quoted.append("\\".repeat(backslashes)).append(escapedQuote);
            } else {
                quoted.append(character);
            }
            backslashes = character == '\\' ? backslashes + 1 : 0;
        }
        return quoted.append("\\".repeat(backslashes)).append('"').toString();
    }
}
