package io.berth.scheduling;

/**
 * Counts the time for which this leader has been able to hear its workers. It starts at 0 with the leader, and nearly
 * stands still while the leader is frozen, suspended or waiting for its disk, or when the wall clock jumps.
 */
final class ListeningClock {
    /** While anything is timed by this clock, the core asks to decide at least this often. */
    static final long TICK_MS = 3000;

    /** So a longer pause between decisions is the leader's own absence. */
    private static final long LONGEST_PAUSE_MS = TICK_MS + 1000;

    private long listenedMs;
    private long lastDecisionTime = Job.NEVER;
    private boolean stopped;

    long at(long now) {
        return stopped ? listenedMs : listenedMs + Math.max(0, Math.min(now - lastDecisionTime, LONGEST_PAUSE_MS));
    }

    void onDecision(long now) {
        listenedMs = at(now);
        lastDecisionTime = now;
    }

    void stop() {
        stopped = true;
    }

    boolean isStopped() {
        return stopped;
    }
}
