package io.berth.config;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people type them: {@code 512} (MiB), {@code 512M}, {@code 1.5G}, {@code 8GiB}. Units are powers of 1024. */
public final class Sizes {
    private static final long GIB = 1024;
    private static final long TIB = 1024 * GIB;

    /** Small enough to be counted in an int of mebibytes or a long of bytes. */
    private static final long LARGEST = 1024 * TIB;

    private static final Pattern FORM =
            Pattern.compile("(\\d{1,30}(?:\\.\\d{1,30})?)(?: ?([kmgt])i?b?)?", Pattern.CASE_INSENSITIVE);

    private Sizes() {}

    /**
     * Rounds up to a whole mebibyte. Throws IllegalArgumentException, with a sentence for the user, on anything else
     * and beyond 1024 TiB.
     */
    public static long parseMebibytes(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(
                    Quoting.quote(text) + " is not a size: write it like 512 (MiB), 512M, 1.5G or 8GiB.");
        }
        int power = parts.group(2) == null ? 1 : "kmgt".indexOf(parts.group(2).toLowerCase(Locale.ROOT));
        BigDecimal kibibytes =
                new BigDecimal(parts.group(1)).multiply(BigDecimal.valueOf(1024).pow(power));
        BigDecimal mebibytes = kibibytes.divide(BigDecimal.valueOf(1024), 0, RoundingMode.CEILING);
        if (mebibytes.compareTo(BigDecimal.valueOf(LARGEST)) > 0) {
            throw new IllegalArgumentException(
                    Quoting.quote(text) + " is too large: the largest size is " + formatMebibytes(LARGEST) + ".");
        }
        return mebibytes.longValueExact();
    }

    /** In the largest unit that it fills, to one decimal place: "512 MiB", "1.5 GiB", "8 GiB". */
    public static String formatMebibytes(long mebibytes) {
        if (mebibytes < GIB) {
            return mebibytes + " MiB";
        }
        return mebibytes < TIB ? inUnits(mebibytes, GIB) + " GiB" : inUnits(mebibytes, TIB) + " TiB";
    }

    private static String inUnits(long mebibytes, long unit) {
        return BigDecimal.valueOf(mebibytes)
                .divide(BigDecimal.valueOf(unit), 1, RoundingMode.HALF_UP)
                .stripTrailingZeros()
                .toPlainString();
    }
}
