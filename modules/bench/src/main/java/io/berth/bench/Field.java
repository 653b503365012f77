package io.berth.bench;

import io.berth.api.Text;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** One value of a trace, which knows its place so that a refusal can point at it. */
record Field(Path file, long line, String name, String text) {
    private static final Pattern WHOLE_NUMBER = Pattern.compile("-?\\d{1,18}");
    private static final Pattern SECONDS = Pattern.compile("-?\\d{1,11}(\\.\\d+)?");

    int wholeNumber(int least, int most) {
        if (WHOLE_NUMBER.matcher(text).matches()) {
            long number = Long.parseLong(text);
            if (number >= least && number <= most) {
                return (int) number;
            }
        }
        throw isNot("a whole number from " + least + " to " + most);
    }

    /** Reads seconds, which may be negative. */
    long signedMillis() {
        if (!SECONDS.matcher(text).matches()) {
            throw isNot("a number of seconds");
        }
        return Math.round(Double.parseDouble(text) * 1000);
    }

    /** Reads seconds. */
    long millis() {
        long millis = signedMillis();
        if (millis < 0) {
            throw isNot("0 or more seconds");
        }
        return millis;
    }

    TraceException isNot(String expected) {
        return new TraceException(file + ":" + line + ": " + name + " is '" + Text.abbreviate(text, 40) + "'; expected "
                + expected + ".");
    }
}
