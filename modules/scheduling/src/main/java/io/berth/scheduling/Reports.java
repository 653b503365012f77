package io.berth.scheduling;

import io.berth.api.Exits;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.placement.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Brings the leader's picture of a node into line with what its worker says. Any report may arrive twice. */
final class Reports {
    private final ClusterState state;
    private final Lifecycle lifecycle;

    Reports(ClusterState state, Lifecycle lifecycle) {
        this.state = state;
        this.lifecycle = lifecycle;
    }

    /** Returns false, having changed nothing, if the worker must first send a complete report. */
    boolean accept(WorkerReport report, long now) {
        Node known = state.node(report.getNode().getName());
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
        for (Node other : List.copyOf(state.nodes())) {
            if (other != node && other.ledger().offer().getId().equals(offer.getId())) {
                rename(other, node);
            }
        }
        return node;
    }

    private void rename(Node from, Node to) {
        for (AttemptId id : List.copyOf(from.ledger().grants().keySet())) {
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
            state.roomierNodes().add(node);
        }
        if (newSample) {
            state.queue().onSample();
        }
        if (healthChanged || newSample) {
            state.changedNodes().add(node);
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
            lifecycle.end(job, task, status, endTime);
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
        } else if (!node.ledger().grants().containsKey(status.getId())) {
            node.ledger().reserve(status.getId(), status.getGrant());
            state.changedNodes().add(node);
        }
    }

    private void releaseStray(Node node, AttemptId id) {
        if (node.ledger().release(id)) {
            state.roomierNodes().add(node);
            state.changedNodes().add(node);
        }
    }

    /** Repeats the orders that a crash may have swallowed. */
    private void reconcile(Node node, List<AttemptStatus> reported, long now) {
        Set<AttemptId> present = new HashSet<>();
        reported.forEach(status -> present.add(status.getId()));
        for (AttemptId id : List.copyOf(node.ledger().grants().keySet())) {
            TaskRecord task = runningTask(node, id);
            if (!present.contains(id)) {
                if (task == null) {
                    releaseStray(node, id);
                } else {
                    recoverMissing(node, task, now);
                }
            } else if (task != null && state.liveJob(id.getJob()).record().getCancelled()) {
                lifecycle.sendStop(task);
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
            lifecycle.end(job, task, lost, now);
        } else if (job.record().getCancelled()) {
            // The launch may still be on its way, so only the worker can say that it is over.
            lifecycle.sendStop(task);
        } else {
            lifecycle.sendLaunch(job, task);
        }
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
