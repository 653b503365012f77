package io.berth.scheduling;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.UpdateJob;
import io.berth.api.records.JobRecord;

/** Hold, release, and changes of priority and walltime: all of a request, or none. */
final class Amendments {
    private final ClusterState state;
    private final Orders orders;
    private final Bounds bounds;

    Amendments(ClusterState state, Orders orders) {
        this.state = state;
        this.orders = orders;
        this.bounds = new Bounds(state.policy());
    }

    void apply(UpdateJob update) {
        Job job = state.job(update.getJob());
        if (job == null || job.record().getCancelled()) {
            throw new BerthException(
                    ErrorCode.WRONG_STATE,
                    "job " + update.getJob() + (job == null ? " has ended" : " is being cancelled")
                            + ", so it cannot be changed.");
        }
        if ((update.getHeld() || update.hasPriority()) && job.waitingTasks() == 0) {
            throw new BerthException(
                    ErrorCode.WRONG_STATE,
                    "job " + job.id()
                            + " is already running; only a waiting job can be held or given another priority.");
        }
        JobRecord.Builder record = job.record().toBuilder();
        if (update.hasPriority()) {
            record.setPriority(bounds.priority(update.getPriority(), update.getByAdmin()));
        }
        if (update.hasWalltimeMs()) {
            record.setWalltimeMs(bounds.walltimeMs(update.getWalltimeMs()));
        }
        if (update.hasHeld()) {
            if (record.getHeld() && !update.getHeld()) {
                record.setReadyTime(Math.max(record.getReadyTime(), state.now()));
            }
            record.setHeld(update.getHeld());
        }
        state.write(job, record.build());
        if (update.hasWalltimeMs()) {
            job.runningTasks().forEach(task -> orders.walltime(job, task));
        }
    }
}
