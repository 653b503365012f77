package io.berth.config;

/** Shows a user's text inside a message, on one short line and with nothing that a terminal would act on. */
final class Quoting {
    private static final int MAX_CHARACTERS = 80;

    private Quoting() {}

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints()
                .limit(MAX_CHARACTERS)
                .forEach(c -> quoted.appendCodePoint(Character.isISOControl(c) ? '?' : c));
        return quoted + (text.codePointCount(0, text.length()) > MAX_CHARACTERS ? "...'" : "'");
    }
}
