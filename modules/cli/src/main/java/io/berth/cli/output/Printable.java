package io.berth.cli.output;

import java.util.HexFormat;
import java.util.StringJoiner;

/** Makes users' text safe to show: nothing in it can move the cursor, forge a row or reorder the line. */
public final class Printable {
    private Printable() {}

    /** One line, with each control character written as an escape. */
    public static String line(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            char character = text.charAt(at);
            if (isControl(character)) {
                safe.append(escape(character));
            } else {
                safe.append(character);
            }
        }
        return safe.toString();
    }

    /** Whether it is safe as it is, and takes a column for each character. */
    static boolean isPlainAscii(String text) {
        for (int at = 0; at < text.length(); at++) {
            char character = text.charAt(at);
            if (character < ' ' || character > '~') {
                return false;
            }
        }
        return true;
    }

    /** Like {@link #line}, but line ends stay. */
    static String lines(String text) {
        StringJoiner safe = new StringJoiner("\n");
        for (String line : text.split("\r?\n", -1)) {
            safe.add(line(line));
        }
        return safe.toString();
    }

    /** The columns that a printable line takes, near enough for East Asian scripts, emoji and accents. */
    static int width(String line) {
        int columns = 0;
        for (int at = 0; at < line.length(); at += Character.charCount(line.codePointAt(at))) {
            columns += width(line.codePointAt(at));
        }
        return columns;
    }

    private static int width(int codePoint) {
        int type = Character.getType(codePoint);
        if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
            return 0;
        }
        boolean wide = (codePoint >= 0x2E80 && codePoint <= 0xA4CF) // Han and kana
                || (codePoint >= 0xAC00 && codePoint <= 0xD7A3) // Hangul
                || (codePoint >= 0xFF01 && codePoint <= 0xFF60) // Full-width forms
                || (codePoint >= 0x1F300 && codePoint <= 0x3FFFD); // Emoji and rare Han
        return wide ? 2 : 1;
    }

    private static boolean isControl(char character) {
        return Character.isISOControl(character)
                || (character >= 0x2028 && character <= 0x202E) // Line separators and direction overrides
                || (character >= 0x2066 && character <= 0x2069); // Direction isolates
    }

    private static String escape(char character) {
        return switch (character) {
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case '\t' -> "\\t";
            default ->
                character <= 0xFF
                        ? "\\x" + HexFormat.of().toHexDigits((byte) character)
                        : "\\u" + HexFormat.of().toHexDigits(character);
        };
    }
}
