package io.berth.scheduling;

import io.berth.api.CommandLines;
import io.berth.api.Timestamps;
import io.berth.api.records.JobRecord;
import io.berth.api.records.ScheduleRecord;
import io.berth.api.v1.Schedule;

/** A schedule as the API shows it. */
final class ScheduleViews {
    private ScheduleViews() {}

    static Schedule of(ScheduleRecord schedule) {
        JobRecord job = schedule.getDraft().getJob();
        return Schedule.newBuilder()
                .setName(Schedules.nameOf(schedule))
                .setUser(job.getUser())
                .setOwner(job.getOwner())
                .setCommand(CommandLines.display(job.getSpec()))
                .setEverySeconds((int) (schedule.getEveryMs() / 1000))
                .setCron(schedule.getCron())
                .setTimeZone(schedule.getTimeZone())
                .setNextTime(Timestamps.ofMillis(schedule.getNextTime()))
                .setLastJob(schedule.getLastJob() == 0 ? "" : Long.toString(schedule.getLastJob()))
                .setSkipped(schedule.getSkipped())
                .build();
    }
}
