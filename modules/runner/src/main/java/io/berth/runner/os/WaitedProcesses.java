package io.berth.runner.os;

import io.berth.api.records.Exit;
import io.berth.runner.wire.HoldState;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** For a system where a thread waits for each first process, and no orphan becomes the supervisor's child. */
public abstract class WaitedProcesses implements Processes {
    private final ExecutorService threads =
            Executors.newCachedThreadPool(task -> DaemonThreads.named("exit-waiter", task));
    private final Queue<Map.Entry<Integer, Exit>> exits = new ConcurrentLinkedQueue<>();
    private final Semaphore exited = new Semaphore(0);

    /** {@code waiting} blocks until the process has ended. */
    protected final void waitFor(int pid, Supplier<Exit> waiting) {
        threads.execute(() -> {
            exits.add(Map.entry(pid, waiting.get()));
            exited.release();
        });
    }

    @Override
    public final void awaitExit() throws InterruptedException {
        exited.acquire();
    }

    @Override
    public final Map<Integer, Exit> reap() {
        Map<Integer, Exit> reaped = new LinkedHashMap<>();
        for (Map.Entry<Integer, Exit> exit = exits.poll(); exit != null; exit = exits.poll()) {
            reaped.put(exit.getKey(), exit.getValue());
        }
        return reaped;
    }

    @Override
    public final CallerTree adoptHeld(int pid, long birth, String mark, HoldState state) {
        throw new IllegalStateException("Only Linux holds an attempt for its caller");
    }

    @Override
    public final void killStrays() {
        // Nothing leaves a Job Object, and on macOS nothing tells strays from launchd's other children.
    }
}
