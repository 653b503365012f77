package io.berth.scheduling.jobs;

import static com.google.common.base.Preconditions.checkState;

import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.Settlement;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;

/** The life of a task, as pure functions from one record to the next. */
public final class TaskRecords {
    /** Room for the most retries that a job can ask for. Older attempts drop out of the record. */
    private static final int KEPT_ATTEMPTS = 128;

    private TaskRecords() {}

    public static AttemptRecord lastAttempt(TaskRecord task) {
        return task.getAttempts(task.getAttemptsCount() - 1);
    }

    /** 0 if it has had no attempt. */
    public static int lastNumber(TaskRecord task) {
        return task.getAttemptsCount() == 0 ? 0 : lastAttempt(task).getNumber();
    }

    public static AttemptId lastAttemptId(TaskRecord task) {
        return Ids.attempt(task.getJob(), task.getIndex(), lastAttempt(task).getNumber());
    }

    /** False for a gang's rank that has ended and only waits for the others to. */
    public static boolean hasLiveAttempt(TaskRecord task) {
        return task.getState() == JobState.RUNNING && !lastAttempt(task).hasExit();
    }

    /** Whether the later record of a running task holds the same room on the same node. */
    public static boolean holdsTheSame(TaskRecord running, TaskRecord later) {
        if (!hasLiveAttempt(later)) {
            return false;
        }
        AttemptRecord before = lastAttempt(running);
        AttemptRecord after = lastAttempt(later);
        return before.getNumber() == after.getNumber()
                && before.getNode().equals(after.getNode())
                && before.getGrant().equals(after.getGrant());
    }

    public static TaskRecord started(TaskRecord task, AttemptRecord.Builder attempt) {
        checkState(task.getState() == JobState.QUEUED, "task %s.%s started twice", task.getJob(), task.getIndex());
        TaskRecord.Builder next = task.toBuilder().setState(JobState.RUNNING).clearRetryTime();
        int count = task.getAttemptsCount();
        // A sick node can turn a task away any number of times; one record of that in a row is enough.
        if (count >= 2 && neverStarted(task.getAttempts(count - 1)) && neverStarted(task.getAttempts(count - 2))) {
            next.removeAttempts(count - 2);
        }
        if (next.getAttemptsCount() >= KEPT_ATTEMPTS) {
            next.removeAttempts(0);
        }
        return next.addAttempts(attempt).build();
    }

    public static TaskRecord withLastAttempt(TaskRecord task, AttemptRecord.Builder attempt) {
        return task.toBuilder()
                .setAttempts(task.getAttemptsCount() - 1, attempt)
                .build();
    }

    public static TaskRecord ended(TaskRecord task, AttemptStatus status, long endTime, boolean cancelled) {
        AttemptRecord attempt = lastAttempt(task);
        long end = Math.max(attempt.getStartTime(), endTime);
        AttemptRecord.Builder closed = attempt.toBuilder()
                .setExit(status.getExit())
                .setEndTime(end)
                .setPid(Math.max(attempt.getPid(), status.getPid()))
                .setNote(status.getNote())
                .setStdoutTail(status.getStdoutTail())
                .setStderrTail(status.getStderrTail());
        if (attempt.hasSettlement()) {
            overrule(closed);
        }
        return withLastAttempt(task, closed).toBuilder()
                .setState(stateAfter(closed.getExit(), cancelled && !attempt.hasSettlement()))
                .build();
    }

    public static boolean isSettled(TaskRecord task) {
        return hasLiveAttempt(task) && lastAttempt(task).hasSettlement();
    }

    private static void overrule(AttemptRecord.Builder attempt) {
        Settlement settlement = attempt.getSettlement();
        if (!settlement.getOutput().isEmpty()) {
            attempt.setStdoutTail(settlement.getOutput());
        }
        attempt.setSettlement(settlement.toBuilder().clearOutput().setOverruled(attempt.getExit()))
                .setExit(Exits.settled(settlement));
    }

    public static TaskRecord revived(TaskRecord task) {
        return task.toBuilder()
                .setState(JobState.QUEUED)
                .clearRetriesUsed()
                .clearRetryTime()
                .clearReason()
                .clearCancelled()
                .build();
    }

    public static boolean endedBadly(TaskRecord task) {
        return task.getState() == JobState.FAILED || task.getState() == JobState.CANCELLED;
    }

    /** Before any retry is considered. */
    public static JobState stateAfter(Exit exit, boolean cancelled) {
        if (cancelled) {
            return JobState.CANCELLED;
        }
        if (exit.getKind() == Exit.Kind.NOT_STARTED) {
            return JobState.QUEUED;
        }
        if (exit.getStopCause() == StopCause.STOP_SHUTDOWN) {
            return JobState.CANCELLED;
        }
        return Exits.succeeded(exit) ? JobState.COMPLETED : JobState.FAILED;
    }

    public static boolean neverStarted(AttemptRecord attempt) {
        return attempt.getExit().getKind() == Exit.Kind.NOT_STARTED;
    }
}
