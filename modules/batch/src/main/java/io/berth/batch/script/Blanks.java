package io.berth.batch.script;

/** White space, with the no-break and zero-width kinds that text from a web page brings along. */
final class Blanks {
    private Blanks() {}

    static boolean isBlank(char character) {
        return Character.isWhitespace(character)
                || Character.isSpaceChar(character)
                || "\u200b\u2060\ufeff".indexOf(character) >= 0;
    }

    static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isBlank(text.charAt(start))) {
            start++;
        }
        while (start < end && isBlank(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }
}
