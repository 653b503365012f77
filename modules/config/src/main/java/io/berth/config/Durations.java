package io.berth.config;

import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as people type them, in whole seconds: {@code 90}, {@code 90s}, {@code 2h30m}, {@code 01:30:00}. */
public final class Durations {
    /** Short enough to be counted in an int of seconds or a long of nanoseconds. */
    private static final Duration LONGEST = Duration.ofDays(20_000);

    private static final String UNIT_LETTERS = "dhms";
    private static final long[] UNIT_SECONDS = {86_400, 3600, 60, 1};

    // The groups of each form end with the seconds, and go up through the units from there.
    private static final List<Pattern> FORMS = List.of(
            Pattern.compile("(\\d{1,30})"),
            Pattern.compile("(\\d{1,30}):([0-5]\\d):([0-5]\\d)"),
            Pattern.compile(
                    "(?=\\d)(?:(\\d{1,30}) ?d ?)?(?:(\\d{1,30}) ?h ?)?(?:(\\d{1,30}) ?m ?)?(?:(\\d{1,30}) ?s)?",
                    Pattern.CASE_INSENSITIVE));

    private Durations() {}

    /** Throws IllegalArgumentException, with a sentence for the user, on anything else and beyond 20,000 days. */
    public static Duration parse(String text) {
        for (Pattern form : FORMS) {
            Matcher parts = form.matcher(text.strip());
            if (parts.matches()) {
                BigInteger seconds = sumSeconds(parts);
                if (seconds.compareTo(BigInteger.valueOf(LONGEST.toSeconds())) > 0) {
                    throw new IllegalArgumentException(
                            Quoting.quote(text) + " is too long: the longest duration is " + format(LONGEST) + ".");
                }
                return Duration.ofSeconds(seconds.longValueExact());
            }
        }
        throw new IllegalArgumentException(Quoting.quote(text)
                + " is not a duration: write it like 90 (seconds), 90s, 15m, 2h30m, 1d or HH:MM:SS.");
    }

    /** Drops any fraction of a second. A negative duration, which only a stepped clock gives, reads "0s". */
    public static String format(Duration duration) {
        StringBuilder text = new StringBuilder();
        long left = duration.toSeconds();
        for (int unit = 0; unit < UNIT_SECONDS.length; unit++) {
            if (left >= UNIT_SECONDS[unit]) {
                text.append(left / UNIT_SECONDS[unit]).append(UNIT_LETTERS.charAt(unit));
                left %= UNIT_SECONDS[unit];
            }
        }
        return text.isEmpty() ? "0s" : text.toString();
    }

    private static BigInteger sumSeconds(Matcher parts) {
        BigInteger seconds = BigInteger.ZERO;
        int firstUnit = UNIT_SECONDS.length - parts.groupCount();
        for (int part = 0; part < parts.groupCount(); part++) {
            String digits = parts.group(part + 1);
            if (digits != null) {
                BigInteger unit = BigInteger.valueOf(UNIT_SECONDS[firstUnit + part]);
                seconds = seconds.add(new BigInteger(digits).multiply(unit));
            }
        }
        return seconds;
    }
}
