package io.berth.bench.speed;

import com.google.common.math.Quantiles;
import com.google.common.util.concurrent.Uninterruptibles;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** From just before a submission to an idle node until the job's own process reads the clock. */
final class StartLatency implements Benchmark {
    private static final int SAMPLES_A_ROUND = 100;
    private static final int WARM_UP_JOBS = 5000;
    private static final Duration IDLE = Duration.ofMillis(50);
    private static final String[] READ_CLOCK = {"/bin/date", "+%s%N"};

    @Override
    public String name() {
        return "latency";
    }

    @Override
    public void run(Stage stage, Results results) {
        Supplier<String> asShipped = warm(stage, BerthNode.alone(stage, "berth"));
        // This Slurm has none either. After a pause, the kernel takes longer to move a process than all the rest does.
        Supplier<String> withoutCgroups = warm(stage, BerthNode.alone(stage, "plain", "cgroups: false"));
        Optional<Slurm> slurm = Slurm.start(stage, 1);
        List<Double> berth = new ArrayList<>();
        List<Double> plain = new ArrayList<>();
        List<Double> srun = new ArrayList<>();
        for (int sample = 0; sample < stage.rounds() * stage.scaled(SAMPLES_A_ROUND); sample++) {
            berth.add(millisUntilStart(asShipped));
            plain.add(millisUntilStart(withoutCgroups));
            slurm.ifPresent(
                    peer -> srun.add(millisUntilStart(peer.command("srun").with(READ_CLOCK)::run)));
        }

        report(results, "Berth", berth);
        report(results, "Berth without cgroups", plain);
        if (slurm.isPresent()) {
            report(results, "srun", srun);
            results.add(
                    "Berth's p50 against srun's",
                    Quantiles.median().compute(berth) / Quantiles.median().compute(srun),
                    "times",
                    Results.Goal.atMost(0.5));
        }
    }

    /** Returns a way to run one job and get its output. */
    private static Supplier<String> warm(Stage stage, BerthNode node) {
        Api api = node.start().connect();
        SubmitRequest request =
                SubmitRequest.newBuilder().addAllArgv(List.of(READ_CLOCK)).build();
        api.awaitSuccess(api.submitMany(request, stage.scaled(WARM_UP_JOBS)));
        return () -> outputOf(api, request);
    }

    private static double millisUntilStart(Supplier<String> job) {
        Uninterruptibles.sleepUninterruptibly(IDLE);
        Instant began = Instant.now();
        Instant started = Instant.EPOCH.plusNanos(Long.parseLong(job.get().strip()));
        return Duration.between(began, started).toNanos() / 1e6;
    }

    private static String outputOf(Api api, SubmitRequest request) {
        String id = api.submit(request);
        api.awaitSuccess(id);
        StringBuilder output = new StringBuilder();
        api.stream(
                "StreamLogs",
                StreamLogsRequest.newBuilder().setId(id).build(),
                LogChunk.parser(),
                chunk -> output.append(chunk.getData().toStringUtf8()));
        return output.toString();
    }

    private static void report(Results results, String who, List<Double> millis) {
        for (int percentile : List.of(50, 99)) {
            results.add(
                    "Submit to start: " + who + ", p" + percentile,
                    Quantiles.percentiles().index(percentile).compute(millis),
                    "ms");
        }
    }
}
