package io.berth.bench.speed;

import com.google.common.math.Quantiles;
import java.util.ArrayList;
import java.util.List;

/** What a long queue of separate jobs costs in memory, and in the time that {@code berth start --detach} takes. */
final class LongQueue implements Benchmark {
    private static final int WAITING = 100_000;
    private static final String EMPTY = "empty";
    private static final String FULL = "with 100,000 waiting";

    @Override
    public String name() {
        return "start";
    }

    @Override
    public void run(Stage stage, Results results) {
        BerthNode empty = BerthNode.alone(stage, "empty").start();
        empty.stop();

        // One job runs and the others wait for its CPU. Each stop kills one, which the extra ones make up for.
        BerthNode full = BerthNode.alone(stage, "full", "cpus: 1").start();
        full.connect()
                .submitMany(
                        new ShellJobs(stage, "/bin/sh", "-c", "exec sleep 600"),
                        stage.scaled(WAITING) + stage.rounds() + 1);
        double peakMib = Footprint.of(full).peakMib();
        full.stop();

        List<Double> restartedMib = new ArrayList<>();
        Rounds rounds = new Rounds(stage);
        rounds.add(EMPTY, () -> secondsToReady(empty, () -> {}));
        rounds.add(
                FULL,
                () -> secondsToReady(
                        full, () -> restartedMib.add(Footprint.of(full).peakMib())));
        rounds.run();

        results.add("Start to ready, " + EMPTY, rounds.median(EMPTY), "s", Results.Goal.atMost(3));
        results.add("Start to ready, " + FULL, rounds.median(FULL), "s", Results.Goal.atMost(6));
        results.add("Peak memory " + FULL + ", as they are submitted", peakMib, "MiB", Results.Goal.atMost(500));
        results.add(
                "Peak memory " + FULL + ", after a restart",
                Quantiles.median().compute(restartedMib),
                "MiB",
                Results.Goal.atMost(500));
    }

    private static double secondsToReady(BerthNode node, Runnable whileUp) {
        double seconds = Rounds.seconds(node::start);
        // A node with no leader yet is announced too, with a warning.
        node.command("nodes").run();
        whileUp.run();
        node.stop();
        return seconds;
    }
}
