package io.berth.scheduling;

import io.berth.api.CommandLines;
import io.berth.api.Timestamps;
import io.berth.api.Units;
import io.berth.api.records.JobRecord;
import io.berth.api.records.ScheduleRecord;
import io.berth.api.records.UsageRecord;
import io.berth.api.v1.Schedule;
import io.berth.api.v1.Usage;
import io.berth.scheduling.fairshare.Account;

/** Accounts and schedules as the API shows them. */
final class Views {
    private Views() {}

    static Usage of(Account account, ClusterState state) {
        UsageRecord record = account.recordAt(state.now());
        Usage.Builder usage = Usage.newBuilder()
                .setUser(account.user())
                .setGpuHours(record.getGpuHours())
                .setCpuHours(record.getCpuHours())
                .setRecentHours(record.getRecentHours())
                .setPenalty(account.penalty(state.now()))
                .setRunningTasks(account.runningTasks())
                .setRunningGpus(Units.gpus(account.runningGpuMillionths()))
                .setWaitingJobs(state.waitingJobsByUser().count(account.user()));
        state.policy().userJobs().of(account.user()).ifPresent(usage::setMaxRunningTasks);
        state.policy().userGpus().of(account.user()).ifPresent(usage::setMaxRunningGpus);
        return usage.build();
    }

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
