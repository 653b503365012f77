package io.berth.bench.speed;

import java.nio.file.Path;
import java.util.function.DoubleSupplier;

/** The peers of {@link ShortJobs}, in jobs a second. The slow ones get fewer jobs, which does not lower their rate. */
final class OtherQueues {
    static final String XARGS = "xargs";
    static final String SPOOLER = "task-spooler";
    static final String DASK = "Dask";
    static final String SLURM = "Slurm";

    private final Stage stage;
    private final int slots;
    private final int jobs;

    OtherQueues(Stage stage, int slots, int jobs) {
        this.stage = stage;
        this.slots = slots;
        this.jobs = jobs;
    }

    void addTo(Rounds rounds) {
        rounds.add(XARGS, () -> rate(jobs, stage.program(), "seq $JOBS | xargs -P $SLOTS -n 1 /bin/true"));
        stage.peer("tsp").ifPresent(program -> rounds.add(SPOOLER, spooler(program)));
        stage.peer("dask").ifPresent(program -> rounds.add(DASK, dask(program)));
        stage.peer("parallel")
                .ifPresent(program -> rounds.add(
                        "GNU parallel",
                        () -> rate(jobs / 10, stage.program(), "seq $JOBS | parallel -j $SLOTS /bin/true")));
        Slurm.start(stage, slots).ifPresent(slurm -> rounds.add(SLURM, () -> array(slurm)));
        stage.peer("pueue").ifPresent(program -> rounds.add("pueue", pueue(program)));
    }

    private double rate(int count, Program surroundings, String script) {
        int some = Math.max(1, count);
        Program shell = surroundings
                .where("JOBS", Integer.toString(some))
                .where("SLOTS", Integer.toString(slots))
                .with("bash", "-ec", script);
        return some / Rounds.seconds(shell::run);
    }

    private DoubleSupplier spooler(String program) {
        Program surroundings = stage.program()
                .where("TSP", program)
                .where("TMPDIR", stage.directory().toString())
                .where("TS_MAXFINISHED", "100");
        stage.onClose(() -> surroundings.with(program, "-K").run());
        surroundings.with(program, "-S", Integer.toString(slots)).run();
        return () -> rate(jobs, surroundings, "for ((i = 0; i < JOBS; i++)); do \"$TSP\" /bin/true; done; \"$TSP\" -w");
    }

    private DoubleSupplier dask(String program) {
        Program driver = stage.program(
                Path.of(program).resolveSibling("python3").toString(),
                Stage.CHECKOUT.resolve("modules/bench/peers/dask_jobs.py").toString(),
                Integer.toString(slots),
                Integer.toString(jobs));
        return () -> jobs / Double.parseDouble(driver.run());
    }

    /** With no shell in between: the script's interpreter is the job. */
    private double array(Slurm slurm) {
        int count = Math.max(1, jobs / 10);
        Program submission = slurm.command(
                "sbatch",
                "--array=1-" + count,
                stage.write("true.sh", "#!/bin/true\n").toString());
        return count
                / Rounds.seconds(() -> {
                    submission.run();
                    slurm.awaitIdle();
                });
    }

    private DoubleSupplier pueue(String program) {
        Path home = stage.directory().resolve("pueue");
        Path settings = stage.write(
                "pueue/pueue.yml", "shared: {pueue_directory: '" + home + "', runtime_directory: '" + home + "'}\n");
        Program surroundings = stage.program().where("PUEUE", program).where("PUEUE_CONFIG_PATH", settings.toString());
        surroundings.with(program + "d").serve(stage);
        Stage.await(
                "pueue listens",
                () -> surroundings
                        .with("bash", "-c", "\"$PUEUE\" parallel " + slots + " >/dev/null && echo up || true")
                        .run()
                        .equals("up"));
        return () -> rate(
                jobs / 50,
                surroundings,
                "\"$PUEUE\" clean; for ((i = 0; i < JOBS; i++)); do \"$PUEUE\" add /bin/true; done; \"$PUEUE\" wait --quiet");
    }
}
