package io.berth.config;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as a configuration would state them, short of anything that may be a secret. */
final class SettingText {
    private static final String HIDDEN = "***";
    private static final Pattern PLAIN_ITEM = Pattern.compile("[\\w/-][\\w@.:/=+-]*(?<![:-])");
    private static final Pattern PROGRAM = Pattern.compile("([\\w./-]++)(\\s.*)?", Pattern.DOTALL);

    private SettingText() {}

    static String of(Object value) {
        if (value instanceof Duration duration) {
            return Durations.format(duration);
        }
        if (value instanceof Double number) {
            return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
        }
        if (value instanceof URI url) {
            return url(url);
        }
        if (value instanceof Collection<?> items) {
            return items.stream().map(item -> listItem(of(item))).collect(joining(", ", "[", "]"));
        }
        return value.toString();
    }

    /** Exactly, unlike {@link Sizes#formatMebibytes}. */
    static String size(long mebibytes) {
        return mebibytes > 0 && mebibytes % 1024 == 0 ? mebibytes / 1024 + "G" : mebibytes + "M";
    }

    /** Only the program, since there is no telling which of a command's words is a password. */
    static String shellLines(String lines) {
        Matcher words = PROGRAM.matcher(lines);
        if (!words.matches()) {
            return lines.isEmpty() ? "" : HIDDEN;
        }
        return words.group(2) == null ? lines : words.group(1) + " " + HIDDEN;
    }

    /** A chat service's webhook has its secret in the path. */
    private static String url(URI url) {
        String origin = url.getScheme() + "://" + (url.getRawUserInfo() == null ? "" : HIDDEN + "@") + url.getHost()
                + (url.getPort() < 0 ? "" : ":" + url.getPort());
        boolean bare = url.getRawPath().length() <= 1 && url.getRawQuery() == null && url.getRawFragment() == null;
        return bare ? origin : origin + "/" + HIDDEN;
    }

    private static String listItem(String text) {
        return PLAIN_ITEM.matcher(text).matches() ? text : "'" + text.replace("'", "''") + "'";
    }
}
