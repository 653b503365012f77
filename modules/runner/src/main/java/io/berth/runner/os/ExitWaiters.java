package io.berth.runner.os;

import io.berth.api.records.Exit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** {@link Processes#awaitExit} and {@link Processes#reap} for a system where a thread waits for each first process. */
public final class ExitWaiters {
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "exit-waiter");
        thread.setDaemon(true);
        return thread;
    });
    private final Queue<Map.Entry<Integer, Exit>> exits = new ConcurrentLinkedQueue<>();
    private final Semaphore exited = new Semaphore(0);

    /** {@code waiting} blocks until the process has ended. */
    public void add(int pid, Supplier<Exit> waiting) {
        threads.execute(() -> {
            exits.add(Map.entry(pid, waiting.get()));
            exited.release();
        });
    }

    public void awaitExit() throws InterruptedException {
        exited.acquire();
    }

    public Map<Integer, Exit> reap() {
        Map<Integer, Exit> reaped = new LinkedHashMap<>();
        for (Map.Entry<Integer, Exit> exit = exits.poll(); exit != null; exit = exits.poll()) {
            reaped.put(exit.getKey(), exit.getValue());
        }
        return reaped;
    }
}
