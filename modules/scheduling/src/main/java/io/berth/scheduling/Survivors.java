package io.berth.scheduling;

import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.placement.Node;

/** Attempts of restored jobs that a worker started after the backup. They are kept, so that they do not run twice. */
final class Survivors {
    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Outcomes outcomes;

    Survivors(ClusterState state, Lifecycle lifecycle, Outcomes outcomes) {
        this.state = state;
        this.lifecycle = lifecycle;
        this.outcomes = outcomes;
    }

    /** Enters the attempt in its job's records if it can. Returns whether it may go on, even if not. */
    boolean keep(Node node, AttemptStatus status) {
        AttemptId id = status.getId();
        Job job = state.job(id.getJob());
        if (job == null || !isSurvivor(node, job, status)) {
            return false;
        }
        if (job.spec().getGang()) {
            // Its ranks are reported one at a time, and the records can only have them all or none.
            state.write(job, job.record().toBuilder().setHeld(true).build());
            return true;
        }
        TaskRecord earlier = job.runningTask(id.getIndex());
        if (earlier != null) {
            endUnseen(outcomes, earlier);
        }
        TaskRecord waiting = job.liveTask(id.getIndex());
        if (waiting != null) {
            lifecycle.adopt(job, waiting, node, status);
        }
        return true;
    }

    /** For an attempt that the backup has as running, and that its node no longer has. */
    static void endUnseen(Outcomes outcomes, TaskRecord task) {
        outcomes.abandon(task, Exit.Kind.UNKNOWN, "it ended after the backup that the cluster was restored from");
    }

    private boolean isSurvivor(Node node, Job job, AttemptStatus status) {
        if (!state.restoration().broughtBack(job.record())
                || job.record().getCancelled()
                || node.isPilot()
                || node.ledger().holds(status.getId())
                || status.getExit().getKind() == Exit.Kind.NOT_STARTED) {
            return false;
        }
        TaskRecord task = job.liveTask(status.getId().getIndex());
        return task != null
                && status.getId().getNumber() > TaskRecords.lastNumber(task)
                && (!TaskRecords.hasLiveAttempt(task)
                        || state.restoration().broughtBack(TaskRecords.lastAttempt(task)));
    }
}
