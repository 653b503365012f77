package io.berth.bench.speed;

import io.berth.api.v1.LogChunk;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitRequest;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;

/** Following a job that prints as fast as it can, from its submission to its last byte. */
final class LongLog implements Benchmark {
    private static final int MEGABYTES = 1000;
    private static final String API = "through the API";
    private static final String COMMAND = "with berth run";

    @Override
    public String name() {
        return "log";
    }

    @Override
    public void run(Stage stage, Results results) {
        BerthNode node = BerthNode.alone(stage, "node").start();
        Api api = node.connect();
        int megabytes = stage.scaled(MEGABYTES);
        long bytes = megabytes * 1_000_000L;
        String job = "yes 'epoch 7, step 41200, loss 0.0312' | head -c " + bytes;
        Program deleteLogs = stage.program("find", node.home().jobLogs().toString(), "-name", "*.out", "-delete");
        Footprint footprint = Footprint.of(node);
        ToDoubleFunction<LongSupplier> turn = follower -> {
            double seconds = Rounds.seconds(() -> requireWhole(follower.getAsLong(), bytes));

            deleteLogs.run();
            return megabytes / seconds;
        };
        Program run = node.inShell("set -o pipefail; \"$0\" run \"$1\" | wc -c", job);

        DoubleSupplier byApi = () -> turn.applyAsDouble(() -> follow(api, job));
        DoubleSupplier byCommand = () -> turn.applyAsDouble(() -> Long.parseLong(run.run()));

        stage.say("warming up: " + Math.round(byApi.getAsDouble()) + ", " + Math.round(byCommand.getAsDouble()));
        double firstPeakMib = footprint.peakMib();
        Rounds rounds = new Rounds(stage);
        rounds.add(API, byApi);
        rounds.add(COMMAND, byCommand);
        rounds.run();

        results.add("Following a log " + API, rounds.median(API), "MB/s", Results.Goal.atLeast(100));
        results.add("Following a log " + COMMAND, rounds.median(COMMAND), "MB/s");
        results.add("Peak memory during the first two logs", firstPeakMib, "MiB");
        results.add(
                "The peak during all logs, against that",
                footprint.peakMib() / firstPeakMib,
                "times",
                Results.Goal.atMost(1.1));
    }

    /** Returns the bytes that came. */
    private static long follow(Api api, String job) {
        String id = api.submit(SubmitRequest.newBuilder().setCommand(job).build());
        AtomicLong bytes = new AtomicLong();
        api.stream(
                "StreamLogs",
                StreamLogsRequest.newBuilder().setId(id).setFollow(true).build(),
                LogChunk.parser(),
                chunk -> bytes.addAndGet(chunk.getData().size()));
        return bytes.get();
    }

    private static void requireWhole(long received, long printed) {
        if (received != printed) {
            throw new BenchException(received + " bytes came of a log of " + printed);
        }
    }
}
