package io.berth.scheduling;

import io.berth.api.records.Exit;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import java.time.Duration;

/** Which failures get another attempt, and how soon. */
final class Retries {
    private static final Duration LONGEST_BACKOFF = Duration.ofHours(1);

    private Retries() {}

    /** Not what Berth stopped on purpose, nor a command that cannot start and so would fail the same way again. */
    static boolean couldHelp(JobRecord job, Exit exit) {
        return exit.getStopCause() == StopCause.NOT_STOPPED
                && exit.getKind() != Exit.Kind.START_FAILED
                && exit.getKind() != Exit.Kind.SETTLED
                && !Endings.shellCouldNotStart(job, exit);
    }

    static boolean isDue(JobRecord job, TaskRecord task, Exit exit) {
        return task.getRetriesUsed() < job.getMaxRetries() && couldHelp(job, exit);
    }

    /** Doubles with each retry, up to an hour or the first back-off, whichever is longer. */
    static long backoffMs(Duration first, int retriesUsed) {
        long longest = Math.max(first.toMillis(), LONGEST_BACKOFF.toMillis());
        return (long) Math.min((double) longest, Math.scalb((double) first.toMillis(), retriesUsed));
    }
}
