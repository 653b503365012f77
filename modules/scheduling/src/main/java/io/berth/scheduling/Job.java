package io.berth.scheduling;

import static java.util.Objects.requireNonNull;

import io.berth.api.JobStates;
import io.berth.api.TaskIndices;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.jobs.Exclusions;
import io.berth.scheduling.jobs.ListedCommands;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.queue.Shape;
import io.berth.scheduling.queue.Ticket;
import io.berth.scheduling.requirement.Requirement;
import io.berth.scheduling.requirement.Requirements;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job that has not ended, with those of its tasks that have a record and have not ended either. */
final class Job {
    static final long NEVER = Long.MAX_VALUE;

    private final Requirement requirement;
    private final Requirement preference;
    private final ListedCommands commands;
    private final Exclusions exclusions = new Exclusions();
    private JobRecord record;
    private LiveTasks tasks = LiveTasks.NONE;

    /** Its entry in the queue, while it has one. */
    @Nullable
    Ticket ticket;

    /** It waits for a pool that it prefers, and meanwhile takes no other node. */
    boolean insists;

    /** When time alone will change its place in the queue. */
    long alarmTime = NEVER;

    /** The latest end of an attempt that this leader has heard of. News of ends comes in any order. */
    long lastEndTime;

    Job(JobRecord record, ListedCommands commands) {
        this.record = record;
        this.commands = commands;
        this.requirement = Requirements.compileStored(record.getSpec().getRequirement());
        this.preference = Requirements.compileStored(record.getSpec().getPreference());
    }

    long id() {
        return record.getId();
    }

    JobRecord record() {
        return record;
    }

    JobSpec spec() {
        return record.getSpec();
    }

    /** The spec as one task runs it. */
    JobSpec specOf(TaskRecord task) {
        if (spec().hasScript()) {
            return spec().toBuilder()
                    .setScript(spec().getScript().toBuilder().setText(commands.whole()))
                    .build();
        }
        return spec().getListedCommands()
                ? spec().toBuilder().setArgv(0, commands.line(task.getIndex())).build()
                : spec();
    }

    Exclusions exclusions() {
        return exclusions;
    }

    int tasksAtOnce() {
        return spec().getGang() ? spec().getTaskCount() : 1;
    }

    Ticket newTicket() {
        Shape shape = new Shape(
                spec().getResources(),
                requirement,
                preference,
                tasksAtOnce(),
                record.getWalltimeMs(),
                exclusions.kinIds(),
                record.getOwner(),
                record.getByAdmin(),
                insists);
        return new Ticket(id(), record.getUser(), record.getPriority(), record.getReadyTime(), shape);
    }

    int waitingTasks() {
        if (record.getCancelled() || JobStates.hasEnded(record.getState())) {
            return 0;
        }
        return tasks.requeued.size() + unstartedTasks(record);
    }

    /** Whether all that is left of it is tasks that an admin has settled. */
    boolean isSettled() {
        return waitingTasks() == 0
                && !tasks.running.isEmpty()
                && tasks.running.values().stream().allMatch(TaskRecords::isSettled);
    }

    /** Whether the running task has been told to stop, or should have been. */
    boolean isStopping(TaskRecord task) {
        return task.getCancelled()
                || record.getCancelled()
                || TaskRecords.isSettled(task)
                || !TaskRecords.lastAttempt(task).getGpuFault().isEmpty()
                || GangRanks.isBroken(this);
    }

    boolean isAtItsLimit() {
        int limit = spec().getArray().getMaxRunning();
        return limit > 0 && tasks.running.size() >= limit;
    }

    /** How many times it could start now, given room. */
    int startsAllowed() {
        int limit = spec().getArray().getMaxRunning();
        return Math.min(waitingTasks() / tasksAtOnce(), limit == 0 ? Integer.MAX_VALUE : limit - tasks.running.size());
    }

    long delayEnd() {
        return spec().getDelayMs() == 0 ? 0 : record.getSubmitTime() + spec().getDelayMs();
    }

    /** From when a task may start, or {@link #NEVER} until something other than the time has changed. */
    long eligibleTime() {
        if (waitingTasks() == 0 || record.getHeld() || record.getAwaitedCount() > 0 || isAtItsLimit()) {
            return NEVER;
        }
        return Math.max(
                delayEnd(),
                unstartedTasks(record) > 0
                        ? 0
                        : tasks.requeuedSoonestFirst.first().getRetryTime());
    }

    /** The task to start next: one that was put back and is due, else the first that has never started. */
    TaskRecord nextTask(long now) {
        if (!tasks.requeued.isEmpty()
                && (unstartedTasks(record) == 0
                        || tasks.requeuedSoonestFirst.first().getRetryTime() <= now)) {
            return tasks.requeuedSoonestFirst.first();
        }
        return unstarted(TaskIndices.indexAt(spec(), record.getNextTask()));
    }

    /** Null if the task has ended or does not exist. */
    @Nullable
    TaskRecord liveTask(int index) {
        TaskRecord known = tasks.running.getOrDefault(index, tasks.requeued.get(index));
        boolean neverStarted = TaskIndices.positionOf(spec(), index).orElse(-1) >= record.getNextTask()
                && !record.getSkippedTasksList().contains(index);
        return known == null && neverStarted ? unstarted(index) : known;
    }

    @Nullable
    TaskRecord runningTask(int index) {
        return tasks.running.get(index);
    }

    int runningCount() {
        return tasks.running.size();
    }

    List<TaskRecord> runningTasks() {
        return List.copyOf(tasks.running.values());
    }

    /** The ranks of a running gang whose attempts have ended. */
    Collection<TaskRecord> endedRanks() {
        return Collections.unmodifiableCollection(tasks.endedRanks.values());
    }

    /** Of a running gang, whether or not its attempt has ended. */
    TaskRecord rank(int index) {
        return requireNonNull(tasks.running.getOrDefault(index, tasks.endedRanks.get(index)));
    }

    List<TaskRecord> ranks() {
        return IntStream.range(0, spec().getTaskCount()).mapToObj(this::rank).toList();
    }

    List<TaskRecord> requeuedTasks() {
        return List.copyOf(tasks.requeuedSoonestFirst);
    }

    void replace(JobRecord changed) {
        record = changed;
    }

    void replace(TaskRecord task) {
        tasks = tasks.with(task);
    }

    static int unstartedTasks(JobRecord job) {
        return job.getSpec().getTaskCount() - job.getNextTask() - job.getSkippedTasksCount();
    }

    private TaskRecord unstarted(int index) {
        return TaskRecord.newBuilder()
                .setJob(id())
                .setIndex(index)
                .setState(JobState.QUEUED)
                .build();
    }
}
