package io.berth.scheduling;

import io.berth.api.Exits;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.placement.Node;

/** Takes the start and the end of each attempt to its job, and to what is known of its node. */
final class Outcomes {
    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Gangs gangs;

    Outcomes(ClusterState state, Lifecycle lifecycle, Orders orders) {
        this.state = state;
        this.lifecycle = lifecycle;
        this.gangs = new Gangs(state, lifecycle, orders);
    }

    void record(Node node, TaskRecord known, AttemptStatus status, long endTime) {
        Job job = state.liveJob(known.getJob());
        TaskRecord task = job.spec().getGang() ? gangs.notePort(job, known, status) : known;
        AttemptRecord attempt = Tasks.lastAttempt(task);
        if (status.hasExit()) {
            judgeNode(node, job, attempt, status.getExit());
            end(task, status, endTime);
        } else if (status.getPid() != 0 && attempt.getPid() == 0) {
            state.write(
                    job,
                    Tasks.withLastAttempt(
                            task, attempt.toBuilder().setPid(status.getPid()).setNote(status.getNote())));
        }
    }

    /** Ends an attempt that the network failed, which is not held against its node. */
    void abandon(TaskRecord task, Exit.Kind kind, String detail) {
        end(
                task,
                AttemptStatus.newBuilder()
                        .setExit(Exits.withoutStatus(kind, detail))
                        .build(),
                state.now());
    }

    /** The node must be closed: what it still runs holds its GPUs again when it registers. */
    void writeOff(Node node, String why) {
        state.outbox().tally().onWrittenOff(node);
        for (AttemptId id : node.ledger().attempts()) {
            TaskRecord task = state.runningTask(node, id);
            if (task == null) {
                node.ledger().release(id);
            } else {
                abandon(task, Exit.Kind.UNKNOWN, Exits.WORKER_LOST + ", as " + why);
            }
        }
        node.replaced().clear();
        state.nodes().markChanged(node);
    }

    private void judgeNode(Node node, Job job, AttemptRecord attempt, Exit exit) {
        if (node.breaker().record(exit, attempt.getStartTime(), state.now())) {
            state.nodes().markBlocked(node);
        }
        if (exit.getUnsuitable()) {
            job.exclusions().add(node, exit, state.now());
            if (FreshDirectories.areAllowed(job, state.nodes())) {
                job.exclusions().forgiveMissingDirectories();
            }
        }
    }

    private void end(TaskRecord task, AttemptStatus status, long endTime) {
        Job job = state.liveJob(task.getJob());
        if (job.spec().getGang()) {
            gangs.end(job, task, status, endTime);
        } else {
            lifecycle.end(job, task, status, endTime);
        }
    }
}
