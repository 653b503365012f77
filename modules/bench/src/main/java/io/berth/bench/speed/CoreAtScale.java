package io.berth.bench.speed;

import io.berth.bench.speed.CoreTrials.Trial;
import java.util.List;
import java.util.Locale;

/** What ten times the nodes cost the scheduler core, and what a queue of separate jobs does. */
final class CoreAtScale implements Benchmark {
    private static final int WAITING_TASKS = 1_000_000;

    @Override
    public String name() {
        return "core-scale";
    }

    @Override
    public boolean isOnlyOnRequest() {
        return true;
    }

    @Override
    public void run(Stage stage, Results results) {
        for (int nodes : List.of(1, 1000, 10_000)) {
            Trial full = new Trial("full", nodes, WAITING_TASKS);
            Trial failover = new Trial("failover", nodes, WAITING_TASKS);
            CoreTrials trials = new CoreTrials(stage, full, failover);
            String core = String.format(Locale.ROOT, "The core with %,d node%s: ", nodes, nodes == 1 ? "" : "s");
            results.add(core + "when full", trials.median(full, "exit.rate"), "placements/s");
            results.add(core + "a heartbeat", trials.median(full, "heartbeat.micros"), "microseconds");
            results.add(core + "heap", trials.median(failover, "heap.mib"), "MiB");
            results.add(core + "rebuilding from the records", trials.median(failover, "rebuild.millis"), "ms");
            results.add(core + "every worker registering again", trials.median(failover, "registration.millis"), "ms");
        }
    }
}
