package io.berth.batch;

import io.berth.api.records.AttemptId;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** Holds cores in the batch system that this machine also belongs to. Any thread may call it, and only closing blocks. */
public interface Bookings extends AutoCloseable {
    /**
     * What an attempt needs.
     *
     * @param account in whose name the cores are booked
     * @param walltime zero if it has no limit
     */
    record Need(AttemptId attempt, String account, int cpus, Duration walltime) {}

    /**
     * Completes when the cores are held, which they are until they are released. Fails with a {@link BatchException},
     * having released them, if the batch system refuses or takes too long.
     */
    CompletionStage<Void> book(Need need);

    /** Does nothing for an attempt that has no booking. */
    void release(AttemptId attempt);

    /** Releases every other booking, those from before a restart included. */
    void keepOnly(Set<AttemptId> attempts);

    /** Waits a while for what was released to be removed. The rest stays booked, and is found at the next start. */
    @Override
    void close();
}
