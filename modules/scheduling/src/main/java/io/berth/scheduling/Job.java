package io.berth.scheduling;

import io.berth.api.JobStates;
import io.berth.api.records.JobRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.queue.Shape;
import io.berth.scheduling.queue.Ticket;
import io.berth.scheduling.requirement.Requirement;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A job that has not ended, with those of its tasks that have a record and have not ended either. */
final class Job {
    private final Requirement requirement;
    private final TreeMap<Integer, TaskRecord> running = new TreeMap<>();
    private final TreeMap<Integer, TaskRecord> requeued = new TreeMap<>();
    private JobRecord record;

    /** Its entry in the queue, while it has one. */
    @Nullable
    Ticket ticket;

    Job(JobRecord record, Requirement requirement) {
        this.record = record;
        this.requirement = requirement;
    }

    long id() {
        return record.getId();
    }

    JobRecord record() {
        return record;
    }

    Shape shape() {
        int tasksAtOnce = record.getSpec().getGang() ? record.getSpec().getTaskCount() : 1;
        return new Shape(record.getSpec().getResources(), requirement, tasksAtOnce);
    }

    boolean hasTaskReady() {
        return !record.getCancelled()
                && !JobStates.hasEnded(record.getState())
                && (!requeued.isEmpty()
                        || record.getNextTask() < record.getSpec().getTaskCount());
    }

    /** The task to start next: one that was put back, else the first that has never started. */
    TaskRecord nextTask() {
        if (!requeued.isEmpty()) {
            return requeued.firstEntry().getValue();
        }
        return TaskRecord.newBuilder()
                .setJob(id())
                .setIndex(record.getNextTask())
                .setState(JobState.QUEUED)
                .build();
    }

    @Nullable
    TaskRecord runningTask(int index) {
        return running.get(index);
    }

    boolean isRunning() {
        return !running.isEmpty();
    }

    List<TaskRecord> runningTasks() {
        return List.copyOf(running.values());
    }

    List<TaskRecord> requeuedTasks() {
        return List.copyOf(requeued.values());
    }

    void replace(JobRecord changed) {
        record = changed;
    }

    void replace(TaskRecord task) {
        running.remove(task.getIndex());
        requeued.remove(task.getIndex());
        if (task.getState() == JobState.RUNNING) {
            running.put(task.getIndex(), task);
        } else if (task.getState() == JobState.QUEUED) {
            requeued.put(task.getIndex(), task);
        }
    }
}
