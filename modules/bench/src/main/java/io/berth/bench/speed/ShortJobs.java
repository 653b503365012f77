package io.berth.bench.speed;

import io.berth.api.v1.ArrayRange;
import io.berth.api.v1.JobState;
import io.berth.api.v1.SubmitRequest;

/** Jobs that do nothing, from their submission to the last exit, so that all that is measured is overhead. */
final class ShortJobs implements Benchmark {
    private static final int JOBS = 10_000;
    private static final int SLOTS = 8;
    private static final int WARM_UP_RUNS = 2;
    private static final String ARRAY = "Berth, one array";
    private static final String SEPARATE = "Berth, separate jobs";
    private static final SubmitRequest TRUE =
            SubmitRequest.newBuilder().addArgv("/bin/true").setCwd("/").build();

    @Override
    public String name() {
        return "jobs";
    }

    @Override
    public void run(Stage stage, Results results) {
        int jobs = stage.scaled(JOBS);
        Api berth = BerthNode.alone(stage, "berth", "cpus: " + SLOTS).start().connect();
        for (int run = 0; run < WARM_UP_RUNS; run++) {
            stage.say("warming up: " + Math.round(asArray(berth, jobs)) + ", " + Math.round(separately(berth, jobs)));
        }
        Rounds rounds = new Rounds(stage);
        rounds.add(ARRAY, () -> asArray(berth, jobs));
        rounds.add(SEPARATE, () -> separately(berth, jobs));
        new OtherQueues(stage, SLOTS, jobs).addTo(rounds);
        rounds.run();

        rounds.names().forEach(name -> results.add("Short jobs: " + name, rounds.median(name), "jobs/s"));
        double array = rounds.median(ARRAY);
        results.addRatio(
                "An array against xargs", array, rounds.medianOfPeer(OtherQueues.XARGS), Results.Goal.atLeast(0.5));
        results.addRatio(
                "An array against Dask", array, rounds.medianOfPeer(OtherQueues.DASK), Results.Goal.atLeast(1));
        results.addRatio(
                "An array against Slurm", array, rounds.medianOfPeer(OtherQueues.SLURM), Results.Goal.atLeast(10));
        results.addRatio(
                "An array against task-spooler",
                array,
                rounds.medianOfPeer(OtherQueues.SPOOLER),
                Results.Goal.atLeast(1));
        results.addRatio(
                "Separate jobs against xargs",
                rounds.median(SEPARATE),
                rounds.medianOfPeer(OtherQueues.XARGS),
                Results.Goal.atLeast(0.35));
    }

    private static double asArray(Api berth, int jobs) {
        SubmitRequest array = TRUE.toBuilder()
                .setArray(ArrayRange.newBuilder().setFirst(1).setLast(jobs))
                .build();
        return jobs / Rounds.seconds(() -> berth.awaitSuccess(berth.submit(array)));
    }

    private static double separately(Api berth, int jobs) {
        double seconds = Rounds.seconds(() -> {
            berth.awaitSuccess(berth.submitMany(TRUE, jobs));
            berth.jobsThatAre(JobState.QUEUED, JobState.RUNNING)
                    .forEach(straggler -> berth.awaitSuccess(straggler.getId()));
        });
        if (!berth.jobsThatAre(JobState.FAILED, JobState.CANCELLED).isEmpty()) {
            throw new BenchException("some jobs failed");
        }
        return jobs / seconds;
    }
}
