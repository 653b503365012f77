package io.berth.scheduling.jobs;

import com.google.common.collect.Lists;
import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import java.time.Duration;

/** Which failures get another attempt, and how soon. */
public final class Retries {
    private static final Duration LONGEST_BACKOFF = Duration.ofHours(1);

    /** Else a job that needs longer than any pilot lasts would never end. */
    private static final int FREE_IN_A_ROW = 20;

    private Retries() {}

    /** Not what Berth stopped on purpose, nor a command that cannot start and so would fail the same way again. */
    public static boolean couldHelp(JobRecord job, Exit exit) {
        return (exit.getStopCause() == StopCause.NOT_STOPPED || Exits.wasStoppedForItsGpu(exit))
                && exit.getKind() != Exit.Kind.START_FAILED
                && exit.getKind() != Exit.Kind.SETTLED
                && !Endings.shellCouldNotStart(job, exit);
    }

    public static boolean isDue(JobRecord job, TaskRecord task, Exit exit) {
        return task.getRetriesUsed() < job.getMaxRetries() && couldHelp(job, exit);
    }

    /** Whether the task, whose last attempt has ended, runs again without using a retry, as its pilot was taken away. */
    public static boolean isFree(JobRecord job, TaskRecord task) {
        long inARow = Lists.reverse(task.getAttemptsList()).stream()
                .filter(attempt -> !TaskRecords.neverStarted(attempt))
                .takeWhile(attempt -> attempt.getExit().getPilotEnded())
                .count();
        return job.getMaxRetries() > 0
                && inARow > 0
                && inARow <= FREE_IN_A_ROW
                && couldHelp(job, TaskRecords.lastAttempt(task).getExit());
    }

    /** Doubles with each retry, up to an hour or the first back-off, whichever is longer. */
    public static long backoffMs(Duration first, int retriesUsed) {
        long longest = Math.max(first.toMillis(), LONGEST_BACKOFF.toMillis());
        return (long) Math.min((double) longest, Math.scalb((double) first.toMillis(), retriesUsed));
    }
}
