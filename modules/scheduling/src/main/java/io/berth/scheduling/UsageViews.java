package io.berth.scheduling;

import io.berth.api.Units;
import io.berth.api.records.UsageRecord;
import io.berth.api.v1.Usage;
import io.berth.scheduling.fairshare.UsageAccount;

/** A user's usage as the API shows it. */
final class UsageViews {
    private UsageViews() {}

    static Usage of(UsageAccount account, ClusterState state) {
        UsageRecord record = account.recordAt(state.now());
        Usage.Builder usage = Usage.newBuilder()
                .setUser(account.user())
                .setGpuHours(record.getGpuHours())
                .setCpuHours(record.getCpuHours())
                .setRecentHours(record.getRecentHours())
                .setPenalty(account.penalty(state.now()))
                .setRunningTasks(account.runningTasks())
                .setRunningGpus(Units.gpus(account.runningGpuMillionths()))
                .setWaitingJobs(state.waiting().of(account.user()));
        state.policy().userJobs().of(account.user()).ifPresent(usage::setMaxRunningTasks);
        state.policy().userGpus().of(account.user()).ifPresent(usage::setMaxRunningGpus);
        return usage.build();
    }
}
