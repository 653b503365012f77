package io.berth.scheduling;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.TaskIndices;
import io.berth.api.Text;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Grant;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobRecordOrBuilder;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.fairshare.UsageAccount;
import io.berth.scheduling.jobs.Endings;
import io.berth.scheduling.jobs.Retries;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.Placer.Placement;
import java.util.ArrayList;
import java.util.List;

/** Starts, ends and cancels tasks, and keeps each job's record in step with its tasks. */
final class Lifecycle {
    /** Each is listed in the job's record, which is written again for every task. */
    private static final int MOST_SKIPPED_TASKS = 10_000;

    private final ClusterState state;
    private final Orders orders;

    Lifecycle(ClusterState state, Orders orders) {
        this.state = state;
        this.orders = orders;
    }

    /** One task, or every rank of a gang. The other ranks are launched when rank 0 has a port. */
    void start(Job job, List<Placement> placements) {
        List<TaskRecord> tasks = new ArrayList<>();
        placements.forEach(placement -> tasks.add(startNextTask(job, placement)));
        orders.launch(job, tasks.get(0));
    }

    private TaskRecord startNextTask(Job job, Placement placement) {
        long now = state.now();
        Node node = placement.node();
        node.ledger().checkRoomFor(placement.grant());
        UsageAccount account = state.accounts().toChange(job.record().getUser(), now);
        if (job.ticket != null && state.queue().isOldestOfItsUser(job.ticket)) {
            account.markServed(now);
        }
        TaskRecord waiting = job.nextTask(now);
        int number = state.restoration().nextAttemptNumber(job.record(), waiting);
        return begin(job, job.record().toBuilder(), waiting, number, node, placement.grant());
    }

    /** Records an attempt that the node has already. That it started shows that the job's parents had ended. */
    void adopt(Job job, TaskRecord waiting, Node node, AttemptStatus status) {
        state.accounts().toChange(job.record().getUser(), state.now());
        JobRecord.Builder record = job.record().toBuilder().clearAwaited();
        begin(job, record, waiting, status.getId().getNumber(), node, status.getGrant());
    }

    private TaskRecord begin(
            Job job, JobRecord.Builder record, TaskRecord waiting, int number, Node node, Grant grant) {
        long now = state.now();
        TaskRecord task = TaskRecords.started(
                waiting,
                AttemptRecord.newBuilder()
                        .setNumber(number)
                        .setEpoch(state.epoch())
                        .setNode(node.name())
                        .setNodeId(node.id())
                        .setNodeAddress(job.spec().getGang() ? GangRanks.addressOf(node) : "")
                        .setNodeBootId(node.ledger().offer().getBootId())
                        .setGrant(grant)
                        .setStartTime(now));
        if (record.getStartTime() == 0) {
            record.setStartTime(now);
        }
        write(job, record, task, now);
        return task;
    }

    /** Call only once every process of the attempt is gone: its GPUs are handed on. */
    void end(Job job, TaskRecord task, AttemptStatus status, long endTime) {
        JobRecord before = job.record();
        TaskRecord ended = closeAttempt(job, task, status, endTime);
        AttemptRecord attempt = TaskRecords.lastAttempt(ended);

        TaskRecord.Builder next = ended.toBuilder();
        if (ended.getState() == JobState.FAILED && Retries.isFree(before, ended)) {
            next.setState(JobState.QUEUED);
        } else if (ended.getState() == JobState.FAILED && Retries.isDue(before, task, attempt.getExit())) {
            next = retried(ended, attempt.getEndTime());
        } else if (TaskRecords.endedBadly(ended) && !task.getCancelled()) {
            next.setReason(
                    before.getCancelled() && !attempt.hasSettlement()
                            ? before.getReason()
                            : Endings.reason(before, ended));
        }
        write(job, before.toBuilder(), next.build(), job.lastEndTime);
    }

    /** Settles the user's account, and returns the task as its exit alone would leave it. Nothing is written. */
    TaskRecord closeAttempt(Job job, TaskRecord task, AttemptStatus status, long endTime) {
        TaskRecord ended = TaskRecords.ended(task, status, endTime, job.record().getCancelled() || task.getCancelled());
        AttemptRecord attempt = TaskRecords.lastAttempt(ended);
        state.accounts()
                .toChange(job.record().getUser(), state.now())
                .refund(attempt.getGrant(), Math.max(0, state.now() - attempt.getEndTime()));
        job.lastEndTime = Math.max(job.lastEndTime, attempt.getEndTime());
        return ended;
    }

    TaskRecord.Builder retried(TaskRecord task, long endTime) {
        return task.toBuilder()
                .setState(JobState.QUEUED)
                .setRetriesUsed(task.getRetriesUsed() + 1)
                .setRetryTime(endTime + Retries.backoffMs(state.policy().retryBackoff(), task.getRetriesUsed()));
    }

    /** A result that an admin has settled stands, so a job with nothing else left is not cancelled. */
    void cancel(Job job, String reason) {
        if (job.isSettled()) {
            return;
        }
        JobRecord.Builder record = job.record().toBuilder();
        if (!record.getCancelled()) {
            record.setCancelled(true).setReason(reason);
        }
        job.runningTasks().forEach(orders::stop);
        for (TaskRecord task : job.requeuedTasks()) {
            state.write(
                    job,
                    task.toBuilder()
                            .setState(JobState.CANCELLED)
                            .setReason(reason)
                            .build());
            record.setCancelledTasks(record.getCancelledTasks() + 1);
        }
        settle(job, record, state.now());
    }

    void cancel(Job job, TaskRecord task, String reason) {
        if (TaskRecords.isSettled(task)) {
            return;
        }
        TaskRecord.Builder next = task.toBuilder().setCancelled(true).setReason(reason);
        if (task.getState() == JobState.RUNNING) {
            orders.stop(task);
        } else if (job.record().getSkippedTasksCount() >= MOST_SKIPPED_TASKS
                && isAheadOfItsTurn(job.record(), task.getIndex())) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    MOST_SKIPPED_TASKS + " tasks of job " + job.id()
                            + " were cancelled ahead of their turn, which is the limit. Cancel the whole job.");
        } else {
            next.setState(JobState.CANCELLED);
        }
        write(job, job.record().toBuilder(), next.build(), state.now());
    }

    /** Ends a job that has nothing running, through no fault of its tasks. */
    void fail(Job job, String reason) {
        JobRecord.Builder record = job.record().toBuilder().clearAwaited().setReason(reason);
        for (TaskRecord task : job.requeuedTasks()) {
            state.write(
                    job,
                    task.toBuilder().setState(JobState.FAILED).setReason(reason).build());
            record.setFailedTasks(record.getFailedTasks() + 1);
        }
        state.write(
                job, record.setState(JobState.FAILED).setEndTime(state.now()).build());
    }

    private void write(Job job, JobRecord.Builder record, TaskRecord task, long time) {
        notePosition(record, task.getIndex());
        countIfEnded(record, task);
        boolean firstFailure = task.getState() == JobState.FAILED && record.getFailedTasks() == 1;
        if (TaskRecords.endedBadly(task)
                && !record.getCancelled()
                && (record.getReason().isEmpty() || firstFailure)) {
            String which = job.spec().hasArray() ? "task " + Ids.task(job.id(), task.getIndex()) + " " : "";
            record.setReason(which + task.getReason());
        }
        state.write(job, task);
        settle(job, record, time);
    }

    static void countIfEnded(JobRecord.Builder record, TaskRecord task) {
        switch (task.getState()) {
            case COMPLETED -> record.setCompletedTasks(record.getCompletedTasks() + 1);
            case FAILED -> record.setFailedTasks(record.getFailedTasks() + 1);
            case CANCELLED -> record.setCancelledTasks(record.getCancelledTasks() + 1);
            default -> {}
        }
    }

    /** A task that has a record is no longer among those that never started. */
    private static void notePosition(JobRecord.Builder record, int index) {
        int position = TaskIndices.positionOf(record.getSpec(), index).orElseThrow();
        if (isAheadOfItsTurn(record, index)) {
            record.addSkippedTasks(index);
        } else if (position == record.getNextTask()) {
            List<Integer> skipped = new ArrayList<>(record.getSkippedTasksList());
            int next = position + 1;
            while (skipped.remove((Object) TaskIndices.indexAt(record.getSpec(), next))) {
                next++;
            }
            record.setNextTask(next).clearSkippedTasks().addAllSkippedTasks(skipped);
        }
    }

    private static boolean isAheadOfItsTurn(JobRecordOrBuilder record, int index) {
        return TaskIndices.positionOf(record.getSpec(), index).orElseThrow() > record.getNextTask()
                && !record.getSkippedTasksList().contains(index);
    }

    /** Writes the job in the state that its tasks give it. */
    void settle(Job job, JobRecord.Builder record, long time) {
        int unfinished = record.getSpec().getTaskCount()
                - record.getCompletedTasks()
                - record.getFailedTasks()
                - record.getCancelledTasks();
        record.setRunningTasks(job.runningCount() + job.endedRanks().size());
        if (job.runningCount() > 0) {
            record.setState(JobState.RUNNING);
        } else if (!record.getCancelled() && unfinished > 0) {
            record.setState(JobState.QUEUED);
        } else {
            record.setState(finalState(record)).setEndTime(Math.max(time, record.getSubmitTime()));
            int badlyEnded = record.getFailedTasks() + record.getCancelledTasks();
            // Reviving some tasks cleared the reason that the others had given.
            if (badlyEnded > 0 && record.getReason().isEmpty()) {
                record.setReason(
                        Text.count(badlyEnded, "task") + " did not complete earlier and had no part in the retry");
            }
        }
        state.write(job, record.build());
    }

    private static JobState finalState(JobRecord.Builder record) {
        if (record.getCompletedTasks() == record.getSpec().getTaskCount()) {
            return JobState.COMPLETED;
        }
        return record.getFailedTasks() > 0 && !record.getCancelled() ? JobState.FAILED : JobState.CANCELLED;
    }
}
