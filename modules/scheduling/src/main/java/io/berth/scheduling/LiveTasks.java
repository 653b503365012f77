package io.berth.scheduling;

import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.jobs.TaskRecords;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Those of a job's tasks that have a record and have not ended. */
final class LiveTasks {
    private static final Comparator<TaskRecord> SOONEST_FIRST =
            Comparator.comparingLong(TaskRecord::getRetryTime).thenComparingInt(TaskRecord::getIndex);

    /** For every job that has yet to start, of which there may be very many. It is never changed. */
    static final LiveTasks NONE = new LiveTasks();

    final Map<Integer, TaskRecord> running = new TreeMap<>();
    final Map<Integer, TaskRecord> endedRanks = new HashMap<>();
    final Map<Integer, TaskRecord> requeued = new HashMap<>();
    final TreeSet<TaskRecord> requeuedSoonestFirst = new TreeSet<>(SOONEST_FIRST);

    /** Returns the tasks to keep from now on. */
    LiveTasks with(TaskRecord task) {
        LiveTasks own = this == NONE ? new LiveTasks() : this;
        own.replace(task);
        return own;
    }

    private void replace(TaskRecord task) {
        running.remove(task.getIndex());
        endedRanks.remove(task.getIndex());
        TaskRecord before = requeued.remove(task.getIndex());
        if (before != null) {
            requeuedSoonestFirst.remove(before);
        }
        if (TaskRecords.hasLiveAttempt(task)) {
            running.put(task.getIndex(), task);
        } else if (task.getState() == JobState.RUNNING) {
            endedRanks.put(task.getIndex(), task);
        } else if (task.getState() == JobState.QUEUED) {
            requeued.put(task.getIndex(), task);
            requeuedSoonestFirst.add(task);
        }
    }
}
