package io.berth.batch.script.step;

import io.berth.config.SignalHandlers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** All that runs on a script's other nodes: it starts the tasks that {@code srun} sends, until the script has ended. */
final class Follower {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final int TERMINATED = 128 + 15;

    private final Meeting meeting;
    private final Surroundings start;
    private final CompletableFuture<Integer> outcome = new CompletableFuture<>();

    /** Each task holds the read lock, so that this process, which carries their output, is the last to end. */
    private final ReadWriteLock tasks = new ReentrantReadWriteLock();

    Follower(StepFolder folder, Surroundings start) throws IOException {
        this.meeting = folder.meeting();
        this.start = start;
    }

    int run() throws IOException {
        SignalHandlers.handle("TERM", () -> outcome.complete(TERMINATED));
        try (Door door = new Door(meeting, 0, this::serve)) {
            Threads.start(() -> follow(door.port()));
            outcome.join();
        }
        tasks.writeLock().lock();
        return outcome.join();
    }

    private void follow(int port) throws InterruptedException {
        try (Channel leader = dialLeader()) {
            leader.send(Channel.Kind.JOIN, List.of(Integer.toString(meeting.rank()), Integer.toString(port)));
            leader.receive();
            outcome.complete(0);
        } catch (IOException failure) {
            System.err.println("berth: no connection to the job's first node, "
                    + meeting.hosts().get(0) + " port " + meeting.port() + ": " + failure.getMessage());
            outcome.complete(1);
        }
    }

    /** It may not be listening yet. */
    private Channel dialLeader() throws IOException, InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            try {
                return Channel.dial(meeting.hosts().get(0), meeting.port(), meeting.secret());
            } catch (IOException failure) {
                if (System.nanoTime() - deadline > 0) {
                    throw failure;
                }
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private void serve(Channel srun) throws IOException, InterruptedException {
        tasks.readLock().lock();
        try {
            RemoteTask.serve(srun, start);
        } finally {
            tasks.readLock().unlock();
        }
    }
}
