package io.berth.verticles.worker;

import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.vertx.core.Future;

/** A worker's line to the leader. Messages may be lost or repeated; the worker copes with both. */
public interface SchedulerLink {
    interface Listener {
        void onOrders(WorkerOrders orders);

        /** Orders may have been lost, or the leader may be new: the worker must report all that it has. */
        void onReset();
    }

    Future<Void> open(Listener listener);

    /** Succeeds once the report is on the masters' disks. */
    Future<ReportAccepted> report(WorkerReport report);
}
