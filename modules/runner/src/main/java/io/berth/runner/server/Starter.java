package io.berth.runner.server;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.runner.logs.AttemptFiles;
import io.berth.runner.os.Processes;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Starts each attempt on a thread of its own, so that one whose file system hangs holds up no other. The launches in
 * progress are bounded in number and in memory: {@link #launch} blocks until there is room.
 */
final class Starter {
    private static final int BUDGET_BYTES = 16 << 20;
    private static final int MAX_AT_ONCE = 32;
    private static final int HEAP_BYTES_PER_WORD = 64;
    private static final int STANDING_THREADS = 2;

    private final Processes processes;
    private final Attempts attempts;
    private final Semaphore budget = new Semaphore(BUDGET_BYTES);
    private final ThreadPoolExecutor threads =
            new ThreadPoolExecutor(STANDING_THREADS, Integer.MAX_VALUE, 1, TimeUnit.MINUTES, new SynchronousQueue<>());

    Starter(Processes processes, Attempts attempts) {
        this.processes = processes;
        this.attempts = attempts;
        threads.prestartAllCoreThreads();
    }

    void launch(ProcessSpec spec) throws InterruptedException {
        int cost = cost(spec);
        budget.acquire(cost);
        Optional<Attempt> admitted = attempts.admit(spec);
        if (admitted.isEmpty()) {
            budget.release(cost);
            return;
        }
        Attempt attempt = admitted.get();
        String mark = attempt.mark();
        try {
            threads.execute(() -> {
                attempts.onStartFinished(attempt, start(spec, mark));
                budget.release(cost);
            });
        } catch (OutOfMemoryError noThread) {
            Exit exit = Exits.withoutStatus(Exit.Kind.NOT_STARTED, "the node is out of processes or memory");
            attempts.onStartFinished(attempt, new Processes.Failed(exit, spec.getNote()));
            budget.release(cost);
        }
    }

    private Processes.Outcome start(ProcessSpec spec, String mark) {
        try {
            return processes.start(AttemptFiles.write(spec), mark);
        } catch (IOException e) {
            return new Processes.Failed(
                    Exits.withoutStatus(Exit.Kind.NOT_STARTED, "cannot write the job's script: " + e.getMessage()),
                    spec.getNote());
        }
    }

    private static int cost(ProcessSpec spec) {
        long words = (long) spec.getArgvCount()
                + spec.getEnvironmentCount()
                + spec.getFallback().getEnvironmentCount();
        long bytes = 2L * spec.getSerializedSize() + words * HEAP_BYTES_PER_WORD;
        return (int) Math.min(Math.max(bytes, BUDGET_BYTES / MAX_AT_ONCE), BUDGET_BYTES);
    }
}
