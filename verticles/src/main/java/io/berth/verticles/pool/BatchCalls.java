package io.berth.verticles.pool;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.berth.api.bus.PilotTicket;
import io.berth.batch.BatchException;
import io.berth.batch.BatchState;
import io.berth.batch.PilotLauncher;
import io.berth.batch.PilotLauncher.Handle;
import io.berth.batch.PilotLauncher.Sighting;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A pool's calls to its batch system. They block, so they are made on a thread of its own and answered on the context. */
final class BatchCalls {
    /** The last words are what a pilot that has ended printed last. */
    record Seen(Sighting sighting, String lastWords) {}

    private final Context context;
    private final PilotLauncher launcher;
    private final ExecutorService thread;

    BatchCalls(Context context, String pool, PilotLauncher launcher) {
        this.context = context;
        this.launcher = launcher;
        this.thread = Executors.newSingleThreadExecutor(new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("berth-pool-" + pool)
                .build());
    }

    /** Gives the batch id. */
    Future<String> start(PilotTicket ticket, List<Handle> others) {
        return call(() -> launcher.start(ticket.getName(), ticket.toByteArray(), others));
    }

    Future<?> cancel(Handle pilot) {
        return call(() -> {
            launcher.cancel(pilot);
            return pilot;
        });
    }

    /** By name. The files of those that have ended are removed. */
    Future<Map<String, Seen>> look(List<Handle> pilots) {
        return call(() -> lookAndBury(pilots));
    }

    void close() {
        thread.shutdownNow();
    }

    boolean isClosed() {
        return thread.isShutdown();
    }

    private Map<String, Seen> lookAndBury(List<Handle> pilots) throws BatchException {
        Map<String, Seen> seen = new LinkedHashMap<>();
        launcher.look(pilots)
                .forEach((name, sighting) -> seen.put(
                        name,
                        new Seen(
                                sighting,
                                sighting.state() == BatchState.ENDED
                                        ? launcher.bury(new Handle(name, sighting.batchId()))
                                        : "")));
        return seen;
    }

    private <T> Future<T> call(Callable<T> blocking) {
        CompletableFuture<T> result = new CompletableFuture<>();
        thread.execute(() -> {
            try {
                result.complete(blocking.call());
            } catch (Exception failure) {
                result.completeExceptionally(failure);
            }
        });
        return Future.fromCompletionStage(result, context);
    }
}
