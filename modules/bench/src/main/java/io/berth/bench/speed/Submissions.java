package io.berth.bench.speed;

import io.berth.api.v1.SubmitRequest;
import java.util.function.DoubleSupplier;

/** Submissions a second, each a call of its own that is answered once it is on disk. The jobs are held, so none runs. */
final class Submissions implements Benchmark {
    private static final int JOBS = 20_000;
    private static final int SLURM_JOBS = 1000;
    private static final int WARM_UP_RUNS = 3;
    private static final String ONE = "Berth, one master";
    private static final String THREE = "Berth, three masters";
    private static final String SLURM = "a loop of sbatch";
    private static final SubmitRequest HELD =
            SubmitRequest.newBuilder().addArgv("/bin/true").setHold(true).build();

    @Override
    public String name() {
        return "submissions";
    }

    @Override
    public void run(Stage stage, Results results) {
        Rounds rounds = new Rounds(stage);
        rounds.add(ONE, warm(stage, BerthNode.alone(stage, "one").start()));
        rounds.add(THREE, warm(stage, new BerthCluster(stage, "three", 3, "max_queue_size: 0").leader()));
        Slurm.start(stage, 1).ifPresent(slurm -> rounds.add(SLURM, () -> loop(slurm, stage.scaled(SLURM_JOBS))));
        rounds.run();

        rounds.names().forEach(name -> results.add("Submissions: " + name, rounds.median(name), "jobs/s"));
        results.addRatio(
                "One master against sbatch", rounds.median(ONE), rounds.medianOfPeer(SLURM), Results.Goal.atLeast(50));
        results.addRatio(
                "Three masters against one",
                rounds.median(THREE),
                rounds.medianOfPeer(ONE),
                Results.Goal.atLeast(0.25));
    }

    private static DoubleSupplier warm(Stage stage, BerthNode node) {
        Api api = node.connect();
        int jobs = stage.scaled(JOBS);
        DoubleSupplier turn = () -> jobs / Rounds.seconds(() -> api.submitMany(HELD, jobs));
        for (int run = 0; run < WARM_UP_RUNS; run++) {
            stage.say("warming up: " + Math.round(turn.getAsDouble()));
        }
        return turn;
    }

    private static double loop(Slurm slurm, int jobs) {
        double seconds = Rounds.seconds(() -> slurm.submitHeld(jobs));
        slurm.cancelAll();
        return jobs / seconds;
    }
}
