package io.berth.bench.speed;

import io.berth.bench.speed.CoreTrials.Trial;

/** The scheduler core on one thread, between simulated workers and users: 1,000 nodes and a million waiting tasks. */
final class CoreAlone implements Benchmark {
    private static final Results.Goal RATE = Results.Goal.atLeast(20_000);
    private static final Results.Goal GROWTH = Results.Goal.atMost(1.5);

    private static final Trial FULL = new Trial("full", 1000, 1_000_000);
    private static final Trial FULL_TENTH = new Trial("full", 1000, 100_000);
    private static final Trial STUCK = new Trial("stuck", 1000, 1_000_000);
    private static final Trial STUCK_TENTH = new Trial("stuck", 1000, 100_000);
    private static final Trial EMPTY = new Trial("empty", 1000, 1_000_000);

    @Override
    public String name() {
        return "core";
    }

    @Override
    public void run(Stage stage, Results results) {
        CoreTrials trials = new CoreTrials(stage, FULL, FULL_TENTH, STUCK, STUCK_TENTH, EMPTY);
        results.add("The core: a full cluster", trials.median(FULL, "exit.rate"), "placements/s", RATE);
        results.add("The core: GPUs allocated meanwhile", trials.median(FULL, "allocated"), "%");
        addCost(results, trials, "an exit and what follows", "exit.micros", FULL, FULL_TENTH);
        addCost(results, trials, "an exit when nothing fits", "exit.micros", STUCK, STUCK_TENTH);
        addCost(results, trials, "a submission that fits nowhere", "submission.micros", STUCK, STUCK_TENTH);
        results.add("The core: filling an empty cluster", trials.median(EMPTY, "fill.rate"), "placements/s");
        results.add(
                "The core: jobs that come and go on a mostly empty cluster",
                trials.median(EMPTY, "submission.rate"),
                "placements/s");
    }

    private static void addCost(
            Results results, CoreTrials trials, String event, String figure, Trial whole, Trial tenth) {
        double micros = trials.median(whole, figure);
        results.add("The core: " + event, micros, "microseconds");
        results.add("The same against a tenth of the queue", micros / trials.median(tenth, figure), "times", GROWTH);
    }
}
