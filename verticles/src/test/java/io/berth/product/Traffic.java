package io.berth.product;

import com.google.common.util.concurrent.Uninterruptibles;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;

/** Steady work for a cluster, and what the jobs themselves wrote about it. */
final class Traffic implements AutoCloseable {
    /** Each attempt notes its start, and locks its card for as long as it runs. */
    private static final String JOB =
            "echo $BERTH_JOB_ID.$BERTH_TASK_INDEX.$BERTH_ATTEMPT $BERTH_NODE $(date +%s%3N) >>starts;"
                    + " exec 9>card-$BERTH_NODE-$CUDA_VISIBLE_DEVICES; flock -n 9 || echo $BERTH_JOB_ID >>shared; sleep 0.3";

    record Start(String attempt, String node, long time) {}

    private final Machine client;
    private final String filler;
    private final List<String> acknowledged = new CopyOnWriteArrayList<>();
    private final ReentrantLock clientsNode = new ReentrantLock(true);
    private final Thread submitter = new Thread(this::submitUntilClosed, "submitter");
    private volatile boolean closed;

    /** An endless array of low priority keeps every card busy, so that any pause in scheduling shows. */
    Traffic(Machine client) {
        this.client = client;
        this.filler = client.submit("--gpus", "1", "--retries", "0", "-p", "1000", "--array", "0-999999", JOB);
        submitter.start();
    }

    List<String> acknowledged() {
        return List.copyOf(acknowledged);
    }

    List<Start> starts() throws IOException {
        Path file = client.directory.resolve("starts");
        String text = Files.exists(file) ? Files.readString(file) : "";
        return text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .map(line -> line.split(" ", -1))
                .map(words -> new Start(words[0], words[1], Long.parseLong(words[2])))
                .toList();
    }

    /** Waits until a job that was submitted after now has run. */
    void awaitService() {
        int next = acknowledged.size() + 1;
        Machine.eventually(() -> acknowledged.size() > next
                && starts().stream().anyMatch(start -> start.attempt().startsWith(acknowledged.get(next) + ".")));
    }

    /** The longest time in which nothing started, anywhere, from then until now. */
    Duration longestPauseSince(long time) throws IOException {
        long longest = 0;
        long last = time;
        for (long start : starts().stream()
                .mapToLong(Start::time)
                .filter(each -> each >= time)
                .sorted()
                .toArray()) {
            longest = Math.max(longest, start - last);
            last = start;
        }
        return Duration.ofMillis(longest);
    }

    /** A submission would start the client's node if it found it dead. */
    void withoutSubmitting(Runnable action) {
        clientsNode.lock();
        try {
            action.run();
        } finally {
            clientsNode.unlock();
        }
    }

    /** Returns the filler, which has ended. */
    JsonObject finish() {
        close();
        client.berth("cancel", filler).succeeds();
        return client.awaitEnd(filler);
    }

    @Override
    public void close() {
        closed = true;
        Uninterruptibles.joinUninterruptibly(submitter);
    }

    private void submitUntilClosed() {
        while (!closed) {
            withoutSubmitting(() -> {
                Run run = client.berth("submit", "--gpus", "1", "--retries", "0", JOB);
                if (run.exitCode() == 0) {
                    acknowledged.add(run.stdout().strip());
                }
            });
        }
    }
}
