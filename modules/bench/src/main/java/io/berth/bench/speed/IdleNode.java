package io.berth.bench.speed;

import java.time.Duration;
import java.util.List;

/** A node that has run one job and has nothing more to do. */
final class IdleNode implements Benchmark {
    private static final int SETTLING_SECONDS = 60;
    private static final int WATCHED_SECONDS = 60;

    @Override
    public String name() {
        return "idle";
    }

    @Override
    public void run(Stage stage, Results results) {
        BerthNode node = BerthNode.alone(stage, "berth").start();
        node.command("run", "/bin/true").run();
        Footprint footprint = Footprint.of(node);
        double atFirst = cpuPercent(footprint, stage.scaled(SETTLING_SECONDS));
        double settled = cpuPercent(footprint, stage.scaled(WATCHED_SECONDS));

        results.add("Idle CPU in the first minute", atFirst, "% of a core");
        results.add("Idle CPU in the second minute", settled, "% of a core", Results.Goal.atMost(1));
        results.add("Memory when idle", footprint.residentMib(), "MiB", Results.Goal.atMost(220));
    }

    private static double cpuPercent(Footprint footprint, int seconds) {
        return Footprint.cpuPercentOver(Duration.ofSeconds(seconds), List.of(footprint))
                .get(0);
    }
}
