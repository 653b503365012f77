package io.berth.scheduling.fairshare;

import io.berth.api.Text;
import io.berth.api.Units;
import io.berth.config.Policy;
import java.util.Optional;

/** The most that one user may have running. */
public record Caps(String user, long tasks, long gpuMillionths) {
    private static final long NONE = Long.MAX_VALUE;

    public static Caps of(String user, Policy policy) {
        return new Caps(
                user,
                policy.userJobs().of(user).stream().asLongStream().findFirst().orElse(NONE),
                policy.userGpus().of(user).stream()
                        .mapToLong(gpus -> (long) gpus * Units.WHOLE_GPU)
                        .findFirst()
                        .orElse(NONE));
    }

    public boolean limitGpus() {
        return gpuMillionths != NONE;
    }

    public boolean exist() {
        return tasks != NONE || gpuMillionths != NONE;
    }

    /** Whether the user may start this many more tasks, of this much GPU each. */
    public boolean allow(UsageAccount account, int moreTasks, long millionthsEach) {
        return account.runningTasks() + moreTasks <= tasks
                && (millionthsEach == 0
                        || account.runningGpuMillionths() + moreTasks * millionthsEach <= gpuMillionths);
    }

    /** Present if the tasks are too many or too large even with nothing else of the user's running. */
    public Optional<String> neverAllow(int moreTasks, long millionthsEach) {
        if (moreTasks > tasks) {
            return Optional.of("cannot start: user_jobs lets " + user + " run " + Text.count((double) tasks, "task"));
        }
        if (moreTasks * millionthsEach > gpuMillionths) {
            return Optional.of("cannot start: it takes " + gpus(moreTasks * millionthsEach) + ", and user_gpus lets "
                    + user + " hold " + Text.number(Units.gpus(gpuMillionths)));
        }
        return Optional.empty();
    }

    public String describeReached(UsageAccount account, int moreTasks) {
        if (account.runningTasks() + moreTasks > tasks) {
            return "waiting for " + user + "'s other jobs: " + Text.count(account.runningTasks(), "task")
                    + " running, and user_jobs allows " + tasks;
        }
        return "waiting for " + user + "'s other jobs: " + gpus(account.runningGpuMillionths())
                + " held, and user_gpus allows " + Text.number(Units.gpus(gpuMillionths));
    }

    private static String gpus(long millionths) {
        return Text.count(Units.gpus(millionths), "GPU");
    }
}
