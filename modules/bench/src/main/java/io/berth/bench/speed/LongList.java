package io.berth.bench.speed;

import io.berth.api.v1.SubmitRequest;
import java.util.function.DoubleSupplier;

/** Printing every one of a long queue of separate jobs, as a whole process. */
final class LongList implements Benchmark {
    private static final int JOBS = 10_000;
    private static final int RUNS_A_TURN = 5;
    private static final int WARM_UP_RUNS = 30;
    private static final String BERTH = "berth jobs";
    private static final String SLURM = "squeue";

    @Override
    public String name() {
        return "list";
    }

    @Override
    public void run(Stage stage, Results results) {
        int jobs = stage.scaled(JOBS);
        Rounds rounds = new Rounds(stage);
        rounds.add(BERTH, warm(stage, behindABusyNode(stage, jobs).command("jobs"), jobs));
        Slurm.start(stage, 1).ifPresent(slurm -> {
            // Held, or its scheduler would compete with both lists for the machine.
            slurm.submitHeld(jobs);
            rounds.add(SLURM, warm(stage, slurm.command("squeue"), jobs));
        });
        rounds.run();

        rounds.names().forEach(name -> results.add("Listing the waiting jobs: " + name, rounds.median(name), "ms"));
        results.addRatio(
                "berth jobs against squeue",
                rounds.median(BERTH),
                rounds.medianOfPeer(SLURM),
                Results.Goal.atMost(1.5));
    }

    /** So each job's line says what it lacks. */
    private static BerthNode behindABusyNode(Stage stage, int jobs) {
        BerthNode node = BerthNode.alone(stage, "node").start();
        Api api = node.connect();
        api.submit(SubmitRequest.newBuilder()
                .setCommand("sleep 3600")
                .setExclusive(true)
                .build());
        api.submitMany(SubmitRequest.newBuilder().addArgv("/bin/true").build(), jobs);
        return node;
    }

    private static DoubleSupplier warm(Stage stage, Program list, int jobs) {
        for (int run = 0; run < stage.scaled(WARM_UP_RUNS); run++) {
            long listed = list.run()
                    .lines()
                    .filter(line -> line.contains(" QUEUED ") || line.contains(" PD "))
                    .count();
            if (listed != jobs) {
                throw new BenchException(list.words() + " listed " + listed + " of " + jobs + " waiting jobs");
            }
        }
        return list.timed(stage.scaled(RUNS_A_TURN));
    }
}
