package io.berth.verticles.worker;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Asks on another thread, and gives up after a moment. Reading about a process that is stuck in a GPU's driver can
 * block for as long as it is stuck, and the worker must go on reporting. One thread at a time may use it.
 */
final class TimedOrigins implements ProcessOrigins {
    private static final Origin UNKNOWN = new Origin(Kind.UNSURE, "");

    private final ProcessOrigins origins;
    private final Duration patience;
    private final ExecutorService thread = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("berth-process-table")
            .build());
    private Future<Origin> latest = CompletableFuture.completedFuture(UNKNOWN);

    TimedOrigins(ProcessOrigins origins, Duration patience) {
        this.origins = origins;
        this.patience = patience;
    }

    @Override
    public Origin of(long pid, Set<Long> roots) {
        if (!latest.isDone()) {
            return UNKNOWN;
        }
        latest = thread.submit(() -> origins.of(pid, roots));
        try {
            return latest.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException | TimeoutException unreadable) {
            return UNKNOWN;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return UNKNOWN;
        }
    }
}
