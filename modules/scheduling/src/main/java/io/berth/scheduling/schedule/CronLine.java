package io.berth.scheduling.schedule;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;

/** The five fields of a crontab line, on a clock that knows no time zones. */
final class CronLine {
    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");

    private final String text;
    private final String fields;
    private final ExecutionTime times;

    CronLine(String text) {
        this.text = text;
        String line = text.strip().toLowerCase(Locale.ROOT);
        // The parser takes Sunday for 7, from which no range can start.
        this.fields = NICKNAMES.getOrDefault(line, line).replace("sun-sun", "0").replace("sun-", "0-");
        try {
            this.times = ExecutionTime.forCron(
                    new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX)).parse(fields));
        } catch (RuntimeException invalid) {
            // The parser means only this kind for people to read.
            String why = invalid instanceof IllegalArgumentException ? " (" + invalid.getMessage() + ")" : "";
            throw refusal("'" + Text.abbreviate(text, 80) + "' is not a cron line" + why
                    + ". Give minute, hour, day, month and weekday, as in '30 2 * * MON-FRI'.");
        }
    }

    boolean isForEveryHour() {
        return fields.matches("\\S+\\s+\\*\\s.*");
    }

    LocalDateTime next(LocalDateTime after) {
        return times.nextExecution(after.withNano(0).atZone(ZoneOffset.UTC))
                .orElseThrow(() -> refusal("the cron line '" + text + "' never comes due. Check its day and month."))
                .toLocalDateTime();
    }

    private static BerthException refusal(String sentence) {
        return new BerthException(ErrorCode.BAD_REQUEST, sentence);
    }
}
