package io.berth.scheduling;

import io.berth.api.Exits;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.jobs.Endings;
import io.berth.scheduling.jobs.Retries;
import io.berth.scheduling.jobs.TaskRecords;
import java.util.List;
import java.util.function.Function;

/**
 * The ranks of a gang share one fate. A rank whose attempt has ended frees its GPUs, but its task stays running until
 * the last rank is gone; then all end or go back into the queue together.
 */
final class Gangs {
    private static final AttemptStatus NEVER_LAUNCHED = AttemptStatus.newBuilder()
            .setExit(Exits.withoutStatus(Exit.Kind.NOT_STARTED, "rank 0 ended before it was launched").toBuilder()
                    .setStopCause(StopCause.STOP_CANCELLED))
            .build();

    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Orders orders;

    Gangs(ClusterState state, Lifecycle lifecycle, Orders orders) {
        this.state = state;
        this.lifecycle = lifecycle;
        this.orders = orders;
    }

    /** Launches the other ranks if this is the first word of the port. Returns the rank as it is now. */
    TaskRecord notePort(Job gang, TaskRecord rank, AttemptStatus status) {
        int port = status.getGrant().getRendezvousPort();
        boolean failed = status.hasExit() && !Exits.succeeded(status.getExit());
        if (rank.getIndex() != 0 || port == 0 || GangRanks.port(gang) != 0 || failed) {
            return rank;
        }
        state.write(
                gang,
                TaskRecords.withLastAttempt(
                        rank, TaskRecords.lastAttempt(rank).toBuilder().setRendezvousPort(port)));
        if (!gang.record().getCancelled() && !GangRanks.isBroken(gang)) {
            gang.runningTasks().stream().skip(1).forEach(other -> orders.launch(gang, other));
        }
        return gang.rank(0);
    }

    /** Call only once every process of the rank is gone, or its node has been given up. */
    void end(Job gang, TaskRecord rank, AttemptStatus status, long endTime) {
        boolean wasStopping = gang.record().getCancelled() || GangRanks.isBroken(gang);
        close(gang, rank, status, endTime);
        if (rank.getIndex() == 0 && GangRanks.port(gang) == 0) {
            gang.runningTasks().forEach(other -> close(gang, other, NEVER_LAUNCHED, state.now()));
        }
        if (gang.runningCount() == 0) {
            conclude(gang);
        } else if (!wasStopping && GangRanks.isBroken(gang)) {
            gang.runningTasks().forEach(orders::stop);
            state.write(
                    gang,
                    gang.record().toBuilder()
                            .setReason(GangRanks.blame(gang.record(), gang.rank(rank.getIndex())))
                            .build());
        }
    }

    private void close(Job gang, TaskRecord rank, AttemptStatus status, long endTime) {
        state.write(
                gang,
                lifecycle.closeAttempt(gang, rank, status, endTime).toBuilder()
                        .setState(JobState.RUNNING)
                        .build());
    }

    private void conclude(Job gang) {
        JobRecord before = gang.record();
        List<TaskRecord> ranks = gang.ranks();
        long endTime = ranks.stream()
                .mapToLong(rank -> TaskRecords.lastAttempt(rank).getEndTime())
                .max()
                .orElseThrow();
        TaskRecord culprit = GangRanks.culprit(before, ranks).orElse(null);
        JobRecord.Builder record = before.toBuilder().clearReason();
        Function<TaskRecord, TaskRecord.Builder> fate;
        if (before.getCancelled()) {
            record.setReason(before.getReason());
            fate = rank -> rank.toBuilder().setState(JobState.CANCELLED).setReason(before.getReason());
        } else if (culprit == null) {
            fate = rank -> rank.toBuilder().setState(JobState.COMPLETED);
        } else if (ranks.stream().map(TaskRecords::lastAttempt).allMatch(TaskRecords::neverStarted)
                || Retries.isFree(before, culprit)) {
            fate = rank -> rank.toBuilder().setState(JobState.QUEUED);
        } else if (Retries.isDue(before, culprit, GangRanks.exitOf(culprit))) {
            fate = rank -> lifecycle.retried(rank, endTime);
        } else {
            record.setReason(GangRanks.blame(before, culprit));
            fate = rank -> afterFailure(before, rank, culprit);
        }
        for (TaskRecord rank : ranks) {
            TaskRecord next = fate.apply(rank).build();
            Lifecycle.countIfEnded(record, next);
            state.write(gang, next);
        }
        lifecycle.settle(gang, record, endTime);
    }

    private static TaskRecord.Builder afterFailure(JobRecord job, TaskRecord rank, TaskRecord culprit) {
        if (GangRanks.succeeded(rank)) {
            return rank.toBuilder().setState(JobState.COMPLETED);
        }
        if (rank.getIndex() != culprit.getIndex()) {
            return rank.toBuilder()
                    .setState(JobState.CANCELLED)
                    .setReason("stopped because of rank " + culprit.getIndex());
        }
        boolean shutDown = GangRanks.exitOf(rank).getStopCause() == StopCause.STOP_SHUTDOWN;
        return rank.toBuilder()
                .setState(shutDown ? JobState.CANCELLED : JobState.FAILED)
                .setReason(Endings.reason(job, rank));
    }
}
