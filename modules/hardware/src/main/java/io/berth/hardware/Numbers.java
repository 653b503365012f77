package io.berth.hardware;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds numbers in a tool's plain text. */
final class Numbers {
    private Numbers() {}

    /** @param form has one group, of at most nine digits */
    static OptionalInt in(String text, Pattern form) {
        Matcher number = form.matcher(text);
        return number.find() ? OptionalInt.of(Integer.parseInt(number.group(1))) : OptionalInt.empty();
    }
}
