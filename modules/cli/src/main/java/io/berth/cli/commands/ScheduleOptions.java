package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Makes a submission recur. */
final class ScheduleOptions {
    @Option(
            names = "--every",
            paramLabel = "DURATION",
            converter = Converters.PositiveSpan.class,
            description = "Make a schedule, called --name, that submits the job this often.")
    @Nullable
    Duration every;

    @Option(
            names = "--cron",
            paramLabel = "EXPR",
            description = "Make a schedule, called --name, from a crontab's five fields.")
    @Nullable
    String cron;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "The zone of --cron, such as Europe/Oslo (default: this machine's).")
    @Nullable
    String timeZone;

    void addTo(SubmitRequest.Builder request) {
        if (every != null && cron != null) {
            throw new UsageException("--every and --cron exclude each other");
        }
        if (timeZone != null && cron == null) {
            throw new UsageException("--time-zone needs --cron");
        }
        if ((every != null || cron != null) && request.getName().isBlank()) {
            throw new UsageException("a schedule needs --name, by which it is listed and removed");
        }
        if (every != null) {
            request.setEverySeconds(Math.toIntExact(every.toSeconds()));
        }
        if (cron != null) {
            // To the node, an empty one would mean a plain job.
            if (cron.isBlank()) {
                throw new UsageException("--cron needs an expression, such as '0 3 * * *'");
            }
            request.setCron(cron)
                    .setTimeZone(timeZone == null ? ZoneId.systemDefault().getId() : timeZone);
        }
    }
}
