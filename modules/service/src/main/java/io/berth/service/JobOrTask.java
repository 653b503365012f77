package io.berth.service;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.TaskIndices;
import io.berth.api.bus.JobRef;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import java.util.Optional;
import java.util.OptionalInt;

/** What an id names: a whole job, or one task of an array. A plain job's only task is the job itself. */
record JobOrTask(StoredJob stored, OptionalInt index) {
    static JobOrTask whole(StoredJob stored) {
        return new JobOrTask(stored, OptionalInt.empty());
    }

    static JobOrTask of(StoredJob stored, JobRef ref) {
        JobSpec spec = stored.getJob().getSpec();
        if (ref.hasTask() && TaskIndices.positionOf(spec, ref.getTask()).isEmpty()) {
            throw new BerthException(
                    ErrorCode.NOT_FOUND,
                    "job " + ref.getJob() + " has no task " + ref.getTask() + "; "
                            + (spec.hasArray() ? "its indices are " + TaskIndices.describe(spec) : "it is not an array")
                            + ".");
        }
        return ref.hasTask() && spec.hasArray() ? new JobOrTask(stored, OptionalInt.of(ref.getTask())) : whole(stored);
    }

    JobRecord job() {
        return stored.getJob();
    }

    JobRef ref() {
        JobRef.Builder ref = JobRef.newBuilder().setJob(job().getId());
        index.ifPresent(ref::setTask);
        return ref.build();
    }

    String id() {
        return index.isPresent() ? Ids.task(job().getId(), index.getAsInt()) : Long.toString(job().getId());
    }

    boolean isWholeArray() {
        return index.isEmpty() && job().getSpec().hasArray();
    }

    /** Empty until the task first starts, and for a whole array. */
    Optional<TaskRecord> task() {
        return isWholeArray()
                ? Optional.empty()
                : stored.getTasksList().stream().findFirst();
    }

    JobState state() {
        return index.isEmpty()
                ? job().getState()
                : task().map(TaskRecord::getState).orElseGet(this::stateOfUnstartedTasks);
    }

    boolean hasEnded() {
        return JobStates.hasEnded(state());
    }

    boolean hasStarted() {
        return index.isEmpty()
                ? job().getStartTime() != 0
                : task().map(TaskRecord::getAttemptsCount).orElse(0) > 0;
    }

    /** They have no records, and share their job's fate. */
    JobState stateOfUnstartedTasks() {
        if (job().getCancelled()) {
            return JobState.CANCELLED;
        }
        return JobStates.hasEnded(job().getState()) ? job().getState() : JobState.QUEUED;
    }
}
