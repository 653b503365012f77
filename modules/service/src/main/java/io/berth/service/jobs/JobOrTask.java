package io.berth.service.jobs;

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

/** What an id names: a whole job, one task of an array, or one rank of a gang. A plain job's only task is the job itself. */
public record JobOrTask(StoredJob stored, OptionalInt index) {
    public static JobOrTask whole(StoredJob stored) {
        return new JobOrTask(stored, OptionalInt.empty());
    }

    public static JobOrTask of(StoredJob stored, JobRef ref) {
        JobSpec spec = stored.getJob().getSpec();
        if (ref.hasTask() && TaskIndices.positionOf(spec, ref.getTask()).isEmpty()) {
            throw new BerthException(
                    ErrorCode.NOT_FOUND,
                    "job " + ref.getJob() + " has no task " + ref.getTask() + "; " + tasksOf(spec) + ".");
        }
        if (ref.hasTask() && spec.getGang()) {
            return whole(stored).rank(ref.getTask());
        }
        return ref.hasTask() && spec.hasArray() ? new JobOrTask(stored, OptionalInt.of(ref.getTask())) : whole(stored);
    }

    private static String tasksOf(JobSpec spec) {
        if (spec.getGang()) {
            return "its ranks are " + TaskIndices.describe(spec);
        }
        return spec.hasArray() ? "its indices are " + TaskIndices.describe(spec) : "it is not an array";
    }

    /** One rank of this whole gang. */
    public JobOrTask rank(int rank) {
        StoredJob.Builder one = StoredJob.newBuilder().setJob(job());
        stored.getTasksList().stream().filter(task -> task.getIndex() == rank).forEach(one::addTasks);
        return new JobOrTask(one.build(), OptionalInt.of(rank));
    }

    public JobRecord job() {
        return stored.getJob();
    }

    public JobRef ref() {
        JobRef.Builder ref = JobRef.newBuilder().setJob(job().getId());
        index.ifPresent(ref::setTask);
        return ref.build();
    }

    public String id() {
        return index.isPresent() ? Ids.task(job().getId(), index.getAsInt()) : Long.toString(job().getId());
    }

    public boolean isWholeArray() {
        return index.isEmpty() && job().getSpec().hasArray();
    }

    public boolean isWholeGang() {
        return index.isEmpty() && job().getSpec().getGang();
    }

    /** Empty until the task first starts, and for a whole array. A whole gang's is the rank that failed it, or else its first. */
    public Optional<TaskRecord> task() {
        if (isWholeGang()) {
            return Ranks.decisive(stored.getTasksList());
        }
        return isWholeArray()
                ? Optional.empty()
                : stored.getTasksList().stream().findFirst();
    }

    public JobState state() {
        return index.isEmpty()
                ? job().getState()
                : task().map(TaskRecord::getState).orElseGet(this::stateOfUnstartedTasks);
    }

    public boolean hasEnded() {
        return JobStates.hasEnded(state());
    }

    public boolean hasStarted() {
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
