package io.berth.service.jobs;

import io.berth.api.bus.FindJob;
import io.berth.api.bus.JobRef;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.store.LiveView;
import io.vertx.core.Future;
import io.vertx.core.Vertx;

/** Finds jobs in the IMaps first and on the disk second. A job that ends meanwhile moves that way too, so it is not missed. */
public final class JobFinder {
    private final Vertx vertx;
    private final Bus bus;
    private final LiveView live;

    public JobFinder(Vertx vertx, Bus bus, LiveView live) {
        this.vertx = vertx;
        this.bus = bus;
        this.live = live;
    }

    public Future<JobOrTask> find(JobRef target) {
        return find(FindJob.newBuilder().setTarget(target).build());
    }

    public Future<JobOrTask> findInDetail(JobRef target) {
        return find(FindJob.newBuilder().setTarget(target).setDetail(true).build());
    }

    private Future<JobOrTask> find(FindJob find) {
        return vertx.executeBlocking(() -> live.job(find), false)
                .compose(found ->
                        found.map(Future::succeededFuture).orElseGet(() -> bus.request(Addresses.FIND_JOB, find)))
                .map(stored -> JobOrTask.of(stored, find.getTarget()));
    }
}
