package io.berth.scheduling;

import io.berth.api.bus.ChangeWalltime;
import io.berth.api.bus.Launch;
import io.berth.api.bus.StopAttempt;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;

/** What the core tells workers about the last attempt of a task. Each order can be repeated without harm. */
final class Orders {
    private final ClusterState state;

    Orders(ClusterState state) {
        this.state = state;
    }

    void launch(Job job, TaskRecord task) {
        forNodeOf(task)
                .addLaunches(Launch.newBuilder()
                        .setId(Tasks.lastAttemptId(task))
                        .setGrant(Tasks.lastAttempt(task).getGrant())
                        .setSpec(job.specOf(task))
                        .setEnvironment(state.environmentOf(job))
                        .setOwner(job.record().getOwner())
                        .setByAdmin(job.record().getByAdmin())
                        .setMayFallBack(true)
                        .setSubmitTime(job.record().getSubmitTime())
                        .setWalltimeMs(job.record().getWalltimeMs()));
    }

    void stop(TaskRecord task) {
        forNodeOf(task)
                .addStops(StopAttempt.newBuilder()
                        .setId(Tasks.lastAttemptId(task))
                        .setCause(StopCause.STOP_CANCELLED));
    }

    void walltime(Job job, TaskRecord task) {
        forNodeOf(task)
                .addWalltimes(ChangeWalltime.newBuilder()
                        .setId(Tasks.lastAttemptId(task))
                        .setWalltimeMs(job.record().getWalltimeMs()));
    }

    private WorkerOrders.Builder forNodeOf(TaskRecord task) {
        return state.outbox().ordersFor(Tasks.lastAttempt(task).getNode());
    }
}
