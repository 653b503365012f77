package io.berth.hardware;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds numbers in a tool's plain text, and adds up those that a tool gave. */
final class Numbers {
    private Numbers() {}

    /** @param form has one group, of at most nine digits */
    static OptionalInt in(String text, Pattern form) {
        Matcher number = form.matcher(text);
        return number.find() ? OptionalInt.of(Integer.parseInt(number.group(1))) : OptionalInt.empty();
    }

    /** Stops at the largest int. */
    static int add(int one, int other) {
        return (int) Math.min(Integer.MAX_VALUE, (long) one + other);
    }
}
