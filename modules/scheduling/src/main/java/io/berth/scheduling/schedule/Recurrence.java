package io.berth.scheduling.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.records.ScheduleRecord;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;

/** When a schedule's next turn comes. */
public final class Recurrence {
    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");

    private Recurrence() {}

    /** The first turn after now, however many were missed. Refuses a cron line or zone that has none. */
    public static long next(ScheduleRecord schedule, long now) {
        long period = schedule.getEveryMs();
        if (period > 0) {
            return now + period - Math.floorMod(now - schedule.getNextTime(), period);
        }
        ZoneId zone = zone(schedule.getTimeZone());
        ExecutionTime cron = parse(schedule.getCron());
        // On the wall clock alone, so that a time which summer time repeats comes once, and one that it skips comes
        // late.
        LocalDateTime wall =
                LocalDateTime.ofInstant(Instant.ofEpochMilli(now), zone).withNano(0);
        long next;
        do {
            wall = cron.nextExecution(wall.atZone(ZoneOffset.UTC))
                    .orElseThrow(() -> refusal(
                            "the cron line '" + schedule.getCron() + "' never comes due. Check its day and month."))
                    .toLocalDateTime();
            next = wall.atZone(zone).toInstant().toEpochMilli();
        } while (next <= now);
        return next;
    }

    private static ExecutionTime parse(String line) {
        String fields = NICKNAMES.getOrDefault(line.strip().toLowerCase(Locale.ROOT), line);
        try {
            return ExecutionTime.forCron(
                    new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX)).parse(fields));
        } catch (RuntimeException invalid) {
            throw refusal("'" + Text.abbreviate(line, 80) + "' is not a cron line (" + invalid.getMessage()
                    + "). Give minute, hour, day, month and weekday, as in '30 2 * * MON-FRI'.");
        }
    }

    private static ZoneId zone(String name) {
        try {
            return name.isEmpty() ? ZoneOffset.UTC : ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw refusal("'" + Text.abbreviate(name, 80)
                    + "' is not a time zone. Give a name such as Europe/Prague or UTC.");
        }
    }

    private static BerthException refusal(String sentence) {
        return new BerthException(ErrorCode.BAD_REQUEST, sentence);
    }
}
