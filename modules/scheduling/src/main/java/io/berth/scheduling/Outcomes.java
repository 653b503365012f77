package io.berth.scheduling;

import io.berth.api.Exits;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.placement.Node;

/** Takes the start and the end of each attempt to its job, and to what is known of its node. */
final class Outcomes {
    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Gangs gangs;
    private final Orders orders;

    Outcomes(ClusterState state, Lifecycle lifecycle, Orders orders) {
        this.state = state;
        this.lifecycle = lifecycle;
        this.orders = orders;
        this.gangs = new Gangs(state, lifecycle, orders);
    }

    void record(Node node, TaskRecord known, AttemptStatus status, long endTime) {
        Job job = state.liveJob(known.getJob());
        TaskRecord task = job.spec().getGang() ? gangs.notePort(job, known, status) : known;
        AttemptRecord attempt = TaskRecords.lastAttempt(task);
        if (status.getPid() != 0 || (status.hasExit() && status.getExit().getKind() != Exit.Kind.NOT_STARTED)) {
            node.onRanAJob();
        }
        if (status.hasExit()) {
            judgeNode(node, job, attempt, status.getExit());
            end(task, blamingItsCard(node, attempt, status), endTime);
        } else if (status.getPid() != 0 && attempt.getPid() == 0) {
            state.write(
                    job,
                    TaskRecords.withLastAttempt(
                            task, attempt.toBuilder().setPid(status.getPid()).setNote(status.getNote())));
        }
    }

    /** A process on a card that is lost or broken may hang for ever. */
    void stopWhatIsOnFaultyCards(Node node) {
        if (node.ledger().withheld().gpus().isEmpty()) {
            return;
        }
        for (AttemptId id : node.ledger().attempts()) {
            TaskRecord task = state.runningTask(node, id);
            if (task != null && !state.liveJob(id.getJob()).isStopping(task)) {
                AttemptRecord attempt = TaskRecords.lastAttempt(task);
                node.cards().faultIn(attempt.getGrant()).ifPresent(fault -> {
                    state.write(
                            state.liveJob(id.getJob()),
                            TaskRecords.withLastAttempt(
                                    task, attempt.toBuilder().setGpuFault(fault)));
                    orders.stop(task);
                });
            }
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
        endAll(node, Exits.withoutStatus(Exit.Kind.UNKNOWN, Exits.WORKER_LOST + ", as " + why));
    }

    /** Its batch job has ended, and with it whatever it had not reported as ended. */
    void endWithPilot(Node pilot) {
        endAll(
                pilot,
                Exits.withoutStatus(Exit.Kind.UNKNOWN, "its pilot was ended").toBuilder()
                        .setPilotEnded(true)
                        .build());
    }

    private void endAll(Node node, Exit exit) {
        for (AttemptId id : node.ledger().attempts()) {
            TaskRecord task = state.runningTask(node, id);
            if (task == null) {
                node.ledger().release(id);
            } else {
                end(task, AttemptStatus.newBuilder().setExit(exit).build(), state.now());
            }
        }
        node.replaced().clear();
        state.nodes().markChanged(node);
    }

    /** It may also have crashed before it could be stopped. */
    private static AttemptStatus blamingItsCard(Node node, AttemptRecord attempt, AttemptStatus status) {
        Exit exit = status.getExit();
        String fault = attempt.getGpuFault().isEmpty() && exit.getStopCause() == StopCause.NOT_STOPPED
                ? node.cards().faultIn(attempt.getGrant()).orElse("")
                : attempt.getGpuFault();
        boolean hasStatus = exit.getKind() == Exit.Kind.EXITED || exit.getKind() == Exit.Kind.SIGNALLED;
        return fault.isEmpty() || !hasStatus || Exits.succeeded(exit)
                ? status
                : status.toBuilder()
                        .setExit(exit.toBuilder().setGpuFault(fault))
                        .build();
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
