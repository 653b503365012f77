package io.berth.cli.output;

import com.google.protobuf.Timestamp;
import io.berth.config.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;

/** Times as people read them. */
final class Times {
    private Times() {}

    static Instant instant(Timestamp time) {
        return Instant.ofEpochSecond(time.getSeconds(), time.getNanos());
    }

    /** RFC 3339 in the local zone, to the second. */
    static String local(Timestamp time) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                instant(time).truncatedTo(ChronoUnit.SECONDS).atZone(ZoneId.systemDefault()));
    }

    /** With how far off it is, unless it is already due. */
    static String upcoming(Timestamp time) {
        Duration away = Duration.between(Instant.now(), instant(time));
        return local(time) + (away.toSeconds() > 0 ? " (in " + Durations.format(away) + ")" : "");
    }

    static String between(Instant start, Instant end) {
        return Durations.format(Duration.between(start, end));
    }
}
