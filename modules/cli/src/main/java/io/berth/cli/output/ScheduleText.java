package io.berth.cli.output;

import io.berth.api.Text;
import io.berth.api.v1.Schedule;
import io.berth.config.Durations;
import java.time.Duration;

/** Recurring jobs for people to read. */
public final class ScheduleText {
    private static final int COMMAND_CHARACTERS = 40;

    private ScheduleText() {}

    public static Table<Schedule> table(Terminal terminal) {
        return new Table<Schedule>(terminal)
                .column("NAME", Schedule::getName)
                .column("USER", Schedule::getUser)
                .column("NEXT", schedule -> schedule.hasNextTime() ? Times.local(schedule.getNextTime()) : "")
                .column("LAST_JOB", Schedule::getLastJob)
                .column("WHEN", ScheduleText::when)
                .column("COMMAND", schedule -> Text.abbreviate(schedule.getCommand(), COMMAND_CHARACTERS))
                .column("SKIPPED", Schedule::getSkipped);
    }

    public static String nextRun(Schedule schedule) {
        return schedule.hasNextTime()
                ? "the next run is at " + Times.upcoming(schedule.getNextTime())
                : "no run is due";
    }

    private static String when(Schedule schedule) {
        if (schedule.getCron().isEmpty()) {
            return "every " + Durations.format(Duration.ofSeconds(schedule.getEverySeconds()));
        }
        return schedule.getCron() + (schedule.getTimeZone().isEmpty() ? "" : " (" + schedule.getTimeZone() + ")");
    }
}
