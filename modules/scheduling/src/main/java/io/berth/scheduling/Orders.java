package io.berth.scheduling;

import io.berth.api.bus.ChangeWalltime;
import io.berth.api.bus.Launch;
import io.berth.api.bus.StopAttempt;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.records.AttemptId;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.placement.Node;

/** What the core tells workers about the last attempt of a task. Each order can be repeated without harm. */
final class Orders {
    private final ClusterState state;

    Orders(ClusterState state) {
        this.state = state;
    }

    void launch(Job job, TaskRecord task) {
        Launch.Builder launch = Launch.newBuilder()
                .setId(TaskRecords.lastAttemptId(task))
                .setGrant(TaskRecords.lastAttempt(task).getGrant())
                .setSpec(job.specOf(task))
                .setEnvironment(state.environmentOf(job))
                .setOwner(job.record().getOwner())
                .setByAdmin(job.record().getByAdmin())
                .setMayFallBack(FreshDirectories.areAllowed(job, state.nodes()))
                .setSubmitTime(job.record().getSubmitTime())
                .setWalltimeMs(job.record().getWalltimeMs());
        if (job.spec().getGang()) {
            launch.setRendezvous(GangRanks.rendezvous(job));
        }
        forNodeOf(task).addLaunches(launch);
    }

    void stop(TaskRecord task) {
        stop(nodeOf(task), TaskRecords.lastAttemptId(task));
    }

    void stop(Node node, AttemptId attempt) {
        forNode(node).addStops(StopAttempt.newBuilder().setId(attempt).setCause(StopCause.STOP_CANCELLED));
    }

    void walltime(Job job, TaskRecord task) {
        forNodeOf(task)
                .addWalltimes(ChangeWalltime.newBuilder()
                        .setId(TaskRecords.lastAttemptId(task))
                        .setWalltimeMs(job.record().getWalltimeMs()));
    }

    private WorkerOrders.Builder forNodeOf(TaskRecord task) {
        return forNode(nodeOf(task));
    }

    private WorkerOrders.Builder forNode(Node node) {
        return state.outbox().ordersFor(node, state.now(), state.listenedMs());
    }

    private Node nodeOf(TaskRecord task) {
        return state.nodes().get(TaskRecords.lastAttempt(task).getNode());
    }
}
