package io.berth.scheduling.schedule;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.records.ScheduleRecord;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** When a schedule's next turn comes. */
public final class Recurrence {
    private Recurrence() {}

    /** The first turn after now, however many were missed. Refuses a cron line or zone that has none. */
    public static long next(ScheduleRecord schedule, long now) {
        long period = schedule.getEveryMs();
        if (period > 0) {
            return now + period - Math.floorMod(now - schedule.getNextTime(), period);
        }
        ZoneId zone = zone(schedule.getTimeZone());
        CronLine line = new CronLine(schedule.getCron());
        Instant after = Instant.ofEpochMilli(now);
        return (line.isForEveryHour() ? asClocksShow(line, zone.getRules(), after) : oncePerWallTime(line, zone, after))
                .toEpochMilli();
    }

    /** A time of day that the end of summer time repeats comes once, and one that its start skips comes late. */
    private static Instant oncePerWallTime(CronLine line, ZoneId zone, Instant now) {
        LocalDateTime wall = LocalDateTime.ofInstant(now, zone);
        do {
            wall = line.next(wall);
        } while (!wall.atZone(zone).toInstant().isAfter(now));
        return wall.atZone(zone).toInstant();
    }

    /** The hour that comes twice has its turns twice, so that a frequent job has no gap. */
    private static Instant asClocksShow(CronLine line, ZoneRules rules, Instant now) {
        Instant turn = nextAtOffset(line, rules.getOffset(now), now);
        for (ZoneOffsetTransition change = rules.nextTransition(now);
                change != null && !turn.isBefore(change.getInstant());
                change = rules.nextTransition(change.getInstant())) {
            turn = nextAtOffset(
                    line, change.getOffsetAfter(), change.getInstant().minusSeconds(1));
        }
        return turn;
    }

    private static Instant nextAtOffset(CronLine line, ZoneOffset offset, Instant after) {
        return line.next(LocalDateTime.ofInstant(after, offset)).toInstant(offset);
    }

    private static ZoneId zone(String name) {
        try {
            return name.isEmpty() ? ZoneOffset.UTC : ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST,
                    "'" + Text.abbreviate(name, 80)
                            + "' is not a time zone. Give a name such as Europe/Prague or UTC.");
        }
    }
}
