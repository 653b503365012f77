package io.berth.cli.output;

import io.berth.api.v1.Usage;

/** Each user's share, for people to read. A pair such as 3/8 is what runs now and the user's limit. */
public final class UsageText {
    private UsageText() {}

    public static Table<Usage> table(Terminal terminal) {
        return new Table<Usage>(terminal)
                .column("USER", Usage::getUser)
                .column("GPU_HOURS", usage -> NodeText.rounded(usage.getGpuHours()))
                .column("CPU_HOURS", usage -> NodeText.rounded(usage.getCpuHours()))
                .column("RECENT", usage -> NodeText.rounded(usage.getRecentHours()))
                .column("PENALTY", usage -> NodeText.rounded(usage.getPenalty()))
                .column("TASKS", UsageText::tasks)
                .column("GPUS", UsageText::gpus)
                .column("WAITING", usage -> Integer.toString(usage.getWaitingJobs()));
    }

    private static String tasks(Usage usage) {
        return usage.getRunningTasks() + (usage.hasMaxRunningTasks() ? "/" + usage.getMaxRunningTasks() : "");
    }

    private static String gpus(Usage usage) {
        return NodeText.rounded(usage.getRunningGpus())
                + (usage.hasMaxRunningGpus() ? "/" + usage.getMaxRunningGpus() : "");
    }
}
