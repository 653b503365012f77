package io.berth.bench;

/** A job and when a policy started it. */
record Run(TraceJob job, long startMs) {
    /** Shorter jobs count as this long, or a short wait for one of them would swamp the mean. */
    private static final long SHORTEST_RUN_MS = 10_000;

    long endMs() {
        return startMs + job.runMs();
    }

    long waitMs() {
        return startMs - job.submitMs();
    }

    double boundedSlowdown() {
        return Math.max(1, (double) (waitMs() + job.runMs()) / Math.max(job.runMs(), SHORTEST_RUN_MS));
    }
}
