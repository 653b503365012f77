package io.berth.scheduling;

import io.berth.api.Exits;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings the leader's picture of a node into line with what its worker says. Any report may arrive twice. */
final class Reports {
    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Orders orders;

    Reports(ClusterState state, Lifecycle lifecycle, Orders orders) {
        this.orders = orders;
        this.state = state;
        this.lifecycle = lifecycle;
    }

    /** Returns false, having changed nothing, if the worker must first send a complete report. */
    boolean accept(WorkerReport report, long now) {
        Node known = state.nodes().find(report.getNode().getName());
        if (!report.getComplete() && (known == null || !known.isRegistered())) {
            return false;
        }
        Node node = known != null && known.ledger().offer().equals(report.getNode()) ? known : enrol(report.getNode());
        hear(node, report);
        for (AttemptStatus status : report.getAttemptsList()) {
            // The worker's clock may be off by any amount; only the age of an event means anything.
            long age = Math.max(0, report.getSentTime() - status.getEndTime());
            update(node, status, now - age);
        }
        if (report.getComplete()) {
            reconcile(node, report.getAttemptsList(), now);
        }
        return true;
    }

    private Node enrol(NodeRecord offer) {
        Node node = state.write(offer);
        for (Node other : List.copyOf(state.nodes().all())) {
            if (other != node && other.ledger().offer().getId().equals(offer.getId())) {
                rename(other, node);
            }
        }
        return node;
    }

    private void rename(Node from, Node to) {
        for (AttemptId id : attemptsOn(from)) {
            TaskRecord task = runningTask(from, id);
            if (task != null) {
                AttemptRecord.Builder moved =
                        Tasks.lastAttempt(task).toBuilder().setNode(to.name());
                state.write(state.liveJob(id.getJob()), Tasks.withLastAttempt(task, moved));
            }
        }
        state.remove(from);
    }

    private void hear(Node node, WorkerReport report) {
        String trouble = node.trouble();
        boolean newSample = !node.sample().equals(report.getSample());
        node.hear(report);
        boolean healthChanged = !trouble.equals(node.trouble());
        if (healthChanged) {
            state.nodes().markRoomier(node);
        }
        if (newSample) {
            state.queue().onSample();
        }
        if (healthChanged || newSample) {
            state.nodes().markChanged(node);
        }
    }

    private void update(Node node, AttemptStatus status, long endTime) {
        TaskRecord task = runningTask(node, status.getId());
        if (task == null) {
            trackStray(node, status);
            return;
        }
        Job job = state.liveJob(task.getJob());
        AttemptRecord attempt = Tasks.lastAttempt(task);
        if (status.hasExit()) {
            end(node, task, status, endTime);
        } else if (status.getPid() != 0 && attempt.getPid() == 0) {
            AttemptRecord.Builder started =
                    attempt.toBuilder().setPid(status.getPid()).setNote(status.getNote());
            state.write(job, Tasks.withLastAttempt(task, started));
        }
    }

    /** Processes that the records do not account for still hold their GPUs until the worker says otherwise. */
    private void trackStray(Node node, AttemptStatus status) {
        if (status.hasExit()) {
            releaseStray(node, status.getId());
        } else if (!node.ledger().holds(status.getId())) {
            node.ledger().reserve(new Holding(status.getId(), status.getGrant(), Holding.NO_END));
            state.nodes().markChanged(node);
        }
    }

    private void releaseStray(Node node, AttemptId id) {
        if (node.ledger().release(id)) {
            state.nodes().markRoomier(node);
        }
    }

    /** Repeats the orders that a crash may have swallowed. */
    private void reconcile(Node node, List<AttemptStatus> reported, long now) {
        Set<AttemptId> present = new HashSet<>();
        reported.forEach(status -> present.add(status.getId()));
        for (AttemptId id : attemptsOn(node)) {
            TaskRecord task = runningTask(node, id);
            if (!present.contains(id)) {
                if (task == null) {
                    releaseStray(node, id);
                } else {
                    recoverMissing(node, task, now);
                }
            } else if (task != null && isCancelled(task)) {
                orders.stop(task);
            } else if (task != null) {
                orders.walltime(state.liveJob(id.getJob()), task);
            }
        }
    }

    private void recoverMissing(Node node, TaskRecord task, long now) {
        Job job = state.liveJob(task.getJob());
        AttemptRecord attempt = Tasks.lastAttempt(task);
        boolean rebooted = !attempt.getNodeBootId().equals(node.ledger().offer().getBootId());
        if (rebooted || attempt.getPid() != 0) {
            // It may have run, so it must not start again.
            String why = rebooted ? "the machine was restarted" : "the node has lost its record of the attempt";
            AttemptStatus lost = AttemptStatus.newBuilder()
                    .setExit(Exits.withoutStatus(Exit.Kind.UNKNOWN, why))
                    .build();
            end(node, task, lost, now);
        } else if (isCancelled(task)) {
            // The launch may still be on its way, so only the worker can say that it is over.
            orders.stop(task);
        } else {
            orders.launch(job, task);
        }
    }

    private void end(Node node, TaskRecord task, AttemptStatus status, long endTime) {
        if (node.breaker().record(status.getExit(), Tasks.lastAttempt(task).getStartTime(), state.now())) {
            state.nodes().markBlocked(node);
        }
        lifecycle.end(state.liveJob(task.getJob()), task, status, endTime);
    }

    private boolean isCancelled(TaskRecord task) {
        return task.getCancelled() || state.liveJob(task.getJob()).record().getCancelled();
    }

    private static List<AttemptId> attemptsOn(Node node) {
        return node.ledger().holdings().stream().map(Holding::attempt).toList();
    }

    private @Nullable TaskRecord runningTask(Node node, AttemptId id) {
        Job job = state.job(id.getJob());
        TaskRecord task = job == null ? null : job.runningTask(id.getIndex());
        if (task == null) {
            return null;
        }
        AttemptRecord attempt = Tasks.lastAttempt(task);
        return attempt.getNumber() == id.getNumber() && attempt.getNode().equals(node.name()) ? task : null;
    }
}
