package io.berth.scheduling;

import io.berth.api.Exits;
import io.berth.api.Pilots;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Mends the differences between what a worker has and what the records say: lost orders, lost attempts and strays. */
final class Reconciler {
    private final ClusterState state;
    private final Outcomes outcomes;
    private final Orders orders;

    Reconciler(ClusterState state, Outcomes outcomes, Orders orders) {
        this.state = state;
        this.outcomes = outcomes;
        this.orders = orders;
    }

    /**
     * Processes that the records do not account for still hold their GPUs until the worker says otherwise.
     *
     * @param spared whether it is known that no other attempt has replaced this one
     */
    void trackStray(Node node, AttemptStatus status, boolean spared) {
        AttemptId id = status.getId();
        if (status.hasExit()) {
            releaseStray(node, id);
            return;
        }
        boolean sparedBefore = node.ledger().holds(id) && !node.replaced().contains(id);
        if (!node.ledger().holds(id)) {
            if (node.isPilot() && node.replaced().size() >= Pilots.TASKS) {
                // It is closed meanwhile, and names the rest when it next registers.
                return;
            }
            node.ledger().reserve(new Holding(id, status.getGrant(), Holding.NO_END));
        }
        // A job that these records have never had was not replaced by anything, so it may finish.
        // A pilot is not trusted with that, since it could use up the ids.
        if (node.isPilot() || (state.jobIds().isUsed(id.getJob()) && !spared && !sparedBefore)) {
            node.replaced().add(id);
            orders.stop(node, id);
        } else {
            state.jobIds().avoid(id.getJob());
        }
        state.nodes().markRoomier(node);
    }

    /**
     * @param reported everything that the worker has
     * @param fenced whether the worker has undertaken to ignore all the orders sent so far
     */
    void reconcile(Node node, List<AttemptStatus> reported, boolean fenced) {
        Set<AttemptId> missing = new HashSet<>(node.ledger().attempts());
        reported.forEach(status -> missing.remove(status.getId()));
        node.orders().forgetMissesExcept(missing);
        for (AttemptId id : node.ledger().attempts()) {
            TaskRecord task = state.runningTask(node, id);
            if (task == null) {
                if (missing.contains(id)) {
                    releaseStray(node, id);
                }
            } else if (missing.contains(id)) {
                recoverMissing(node, task, fenced);
            } else if (mustStop(task)) {
                orders.stop(task);
            } else {
                orders.walltime(state.liveJob(id.getJob()), task);
            }
        }
    }

    private void releaseStray(Node node, AttemptId id) {
        node.replaced().remove(id);
        if (node.ledger().release(id)) {
            state.nodes().markRoomier(node);
        }
    }

    private void recoverMissing(Node node, TaskRecord task, boolean fenced) {
        Job job = state.liveJob(task.getJob());
        if (GangRanks.awaitsPort(job, task) && !mustStop(task)) {
            return;
        }
        AttemptRecord attempt = TaskRecords.lastAttempt(task);
        boolean rebooted = !attempt.getNodeBootId().equals(node.ledger().offer().getBootId());
        if (state.restoration().broughtBack(attempt)) {
            Survivors.endUnseen(outcomes, task);
        } else if (rebooted || attempt.getPid() != 0) {
            // It may have run, so it must not start again.
            String why = rebooted ? "the machine was restarted" : "the node has lost its record of the attempt";
            AttemptStatus lost = AttemptStatus.newBuilder()
                    .setExit(Exits.withoutStatus(Exit.Kind.UNKNOWN, why))
                    .build();
            outcomes.record(node, task, lost, state.now());
        } else if (node.orders().keepsMissing(TaskRecords.lastAttemptId(task), state.listenedMs()) && fenced) {
            outcomes.abandon(task, Exit.Kind.NOT_STARTED, "its launch never reached the worker");
        } else if (mustStop(task)) {
            // The launch may still be on its way, so only the worker can say that it is over.
            orders.stop(task);
        } else {
            orders.launch(job, task);
        }
    }

    private boolean mustStop(TaskRecord task) {
        return state.liveJob(task.getJob()).isStopping(task);
    }
}
