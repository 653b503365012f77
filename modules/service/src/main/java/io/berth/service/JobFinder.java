package io.berth.service;

import io.berth.api.bus.FindJob;
import io.berth.api.bus.JobRef;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.store.LiveView;
import io.vertx.core.Future;
import io.vertx.core.Vertx;

/** Finds jobs in the IMaps first and on the disk second. A job that ends meanwhile moves that way too, so it is not missed. */
final class JobFinder {
    private final Vertx vertx;
    private final Bus bus;
    private final LiveView live;

    JobFinder(Vertx vertx, Bus bus, LiveView live) {
        this.vertx = vertx;
        this.bus = bus;
        this.live = live;
    }

    Future<JobOrTask> find(JobRef target) {
        return find(FindJob.newBuilder().setTarget(target).build());
    }

    Future<JobOrTask> findInDetail(JobRef target) {
        return find(FindJob.newBuilder().setTarget(target).setDetail(true).build());
    }

    private Future<JobOrTask> find(FindJob find) {
        return vertx.executeBlocking(() -> live.job(find), false)
                .compose(found ->
                        found.map(Future::succeededFuture).orElseGet(() -> bus.request(Addresses.FIND_JOB, find)))
                .map(stored -> JobOrTask.of(stored, find.getTarget()));
    }
}
