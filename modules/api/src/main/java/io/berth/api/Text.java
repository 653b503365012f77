package io.berth.api;

import java.math.BigDecimal;
import java.time.Instant;

/** Small pieces of the sentences that Berth writes. */
public final class Text {
    private Text() {}

    public static String abbreviate(String text, int maxCharacters) {
        if (text.codePointCount(0, text.length()) <= maxCharacters) {
            return text;
        }
        return text.substring(0, text.offsetByCodePoints(0, maxCharacters - 3)) + "...";
    }

    /** "1 GPU", "0.5 CPUs", "3 jobs". */
    public static String count(double amount, String noun) {
        return number(amount) + " " + noun + (amount == 1 ? "" : "s");
    }

    /** With no exponent and no trailing zeros, in any locale. */
    public static String number(double amount) {
        int whole = (int) amount;
        return whole == amount
                ? Integer.toString(whole)
                : BigDecimal.valueOf(amount).stripTrailingZeros().toPlainString();
    }

    /** RFC 3339 in UTC, to the second. */
    public static String time(long unixMillis) {
        return Instant.ofEpochSecond(Math.floorDiv(unixMillis, 1000)).toString();
    }
}
