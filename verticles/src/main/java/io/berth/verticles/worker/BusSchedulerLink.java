package io.berth.verticles.worker;

import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.WorkerReport;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Future;

/** The link of a worker that is a member of the cluster. */
record BusSchedulerLink(Bus bus, String node) implements SchedulerLink {
    @Override
    public Future<Void> open(Listener listener) {
        return Future.all(
                        bus.listen(Addresses.orders(node), listener::onOrders),
                        bus.listen(Addresses.LEADER_CHANGED, nothing -> listener.onReset()))
                .mapEmpty();
    }

    @Override
    public Future<ReportAccepted> report(WorkerReport report) {
        return bus.request(Addresses.REPORT, report);
    }
}
