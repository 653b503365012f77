package io.berth.verticles.journal;

import io.berth.api.bus.Batch;
import io.berth.api.bus.JobIds;
import io.berth.api.records.Changes;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Decides when committed batches reach the IMaps, and then tells those who watch. A batch that a caller awaits goes at once, with all before it.
 * The others share a publication if they follow each other closely. It belongs to the journal verticle's event loop.
 */
final class Publications {
    private static final long SHARE_FOR_MS = 25;

    private final Vertx vertx;
    private final Bus bus;
    private final Function<List<Batch>, Future<?>> writeMaps;
    private List<Batch> pending = new ArrayList<>();
    private Future<?> latest = Future.succeededFuture();
    private Future<?> beforeLatest = latest;
    private long timer = -1;

    /** {@code writeMaps} must do its work in the order of the calls, and never fail. */
    Publications(Vertx vertx, Bus bus, Function<List<Batch>, Future<?>> writeMaps) {
        this.vertx = vertx;
        this.bus = bus;
        this.writeMaps = writeMaps;
    }

    /** Completes when the batch may be answered. The maps never fall more than two publications behind. */
    Future<?> add(Batch batch) {
        if (touchesMaps(batch.getChanges())) {
            pending.add(batch);
        }
        if (batch.getUnawaited() && timer >= 0) {
            return beforeLatest;
        }
        publishPending();
        return latest;
    }

    private void publishPending() {
        if (pending.isEmpty()) {
            return;
        }
        List<Batch> batches = pending;
        pending = new ArrayList<>();
        beforeLatest = latest;
        latest = writeMaps.apply(batches).andThen(written -> announce(batches));
        vertx.cancelTimer(timer);
        timer = vertx.setTimer(SHARE_FOR_MS, fired -> {
            timer = -1;
            publishPending();
        });
    }

    private static boolean touchesMaps(Changes changes) {
        return changes.getJobsCount()
                        + changes.getTasksCount()
                        + changes.getNodeViewsCount()
                        + changes.getRemovedNodesCount()
                > 0;
    }

    private void announce(List<Batch> batches) {
        Set<Long> changed = new LinkedHashSet<>();
        for (Batch batch : batches) {
            batch.getChanges().getJobsList().forEach(job -> changed.add(job.getId()));
            batch.getChanges().getTasksList().forEach(task -> changed.add(task.getJob()));
        }
        if (!changed.isEmpty()) {
            bus.publish(
                    Addresses.JOBS_CHANGED,
                    JobIds.newBuilder().addAllIds(changed).build());
        }
    }
}
