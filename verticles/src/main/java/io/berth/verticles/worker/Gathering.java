package io.berth.verticles.worker;

import java.util.concurrent.Executor;

/**
 * Holds results back for a moment while more attempts than that have only just been launched. If those are as short, one commit
 * serves them all. It belongs to the worker's context.
 */
final class Gathering {
    static final long LONGEST_MS = 25;

    /** Beyond this, idle slots would cost more than commits. */
    private static final int ENOUGH_RESULTS = 6;

    private final Executor afterLongest;
    private boolean timing;

    /** {@code afterLongest} runs a task on this context, {@link #LONGEST_MS} later. */
    Gathering(Executor afterLongest) {
        this.afterLongest = afterLongest;
    }

    /** If so, {@code giveUp} runs in time, whatever else happens. */
    boolean waitsForMore(AttemptLedger ledger, Runnable giveUp) {
        if (ledger.unreportedCount() >= Math.min(ENOUGH_RESULTS, ledger.startingCount())) {
            return false;
        }
        if (!timing) {
            timing = true;
            afterLongest.execute(() -> {
                timing = false;
                giveUp.run();
            });
        }
        return true;
    }
}
