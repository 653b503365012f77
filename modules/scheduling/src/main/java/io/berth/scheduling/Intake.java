package io.berth.scheduling;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.bus.Revival;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.config.Durations;
import io.berth.scheduling.jobs.TaskRecords;
import java.time.Duration;
import java.util.Map;

/** How jobs become live: new ones, and ended ones that are to run again. Every refusal comes before any change. */
final class Intake {
    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Dependencies dependencies;
    private final Bounds bounds;

    Intake(ClusterState state, Lifecycle lifecycle, Dependencies dependencies) {
        this.state = state;
        this.lifecycle = lifecycle;
        this.dependencies = dependencies;
        this.bounds = new Bounds(state.policy());
    }

    /** The record that the draft would get now, with the policy's defaults and within its bounds. */
    JobRecord.Builder prepare(JobDraft draft, boolean byAdmin) {
        JobRecord asked = draft.getJob();
        JobSpec spec = asked.getSpec();
        long walltimeMs = bounds.initialWalltimeMs(asked.getWalltimeMs());
        if (!spec.getWarningSignal().isEmpty() && spec.getWarningMs() >= walltimeMs) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST,
                    "a signal " + Durations.format(Duration.ofMillis(spec.getWarningMs()))
                            + " before the walltime needs a walltime longer than that. Give one with --walltime.");
        }
        return asked.toBuilder()
                .setId(state.jobIds().forNewJob())
                .setState(JobState.QUEUED)
                .setSubmitTime(state.now())
                .setReadyTime(state.now() + spec.getDelayMs())
                .setPriority(bounds.priority(asked.getPriority(), byAdmin))
                .setWalltimeMs(walltimeMs)
                .setMaxRetries(
                        spec.hasRetries() ? spec.getRetries() : state.policy().maxRetries());
    }

    Job submit(JobRecord.Builder record, JobDraft draft, Map<Long, JobState> parents) {
        requireRoom();
        Dependencies.Outlook outlook = dependencies.outlook(record.getSpec(), parents);
        outlook.awaited().forEach(record::addAwaited);
        Job job = state.enter(record.build(), draft);
        outlook.doom().ifPresent(reason -> lifecycle.fail(job, reason));
        return job;
    }

    void revive(Revival revival, Map<Long, JobState> parents) {
        JobRecord ended = revival.getDraft().getJob();
        if (state.job(ended.getId()) != null) {
            throw new BerthException(
                    ErrorCode.WRONG_STATE, "job " + ended.getId() + " is already queued or running again.");
        }
        if (ended.getState() == JobState.COMPLETED
                || (revival.getTasksCount() == 0 && Job.unstartedTasks(ended) == 0)) {
            throw new BerthException(
                    ErrorCode.WRONG_STATE, "job " + ended.getId() + " has no failed or cancelled task to run again.");
        }
        if (ended.getSpec().getGang() && revival.getTasksCount() != ended.getNextTask()) {
            throw new BerthException(
                    ErrorCode.WRONG_STATE,
                    "job " + ended.getId() + " is a gang, whose ranks run only together. Retry the whole job.");
        }
        requireRoom();
        // Once a task has started, the job's parents have played their part.
        boolean hasRun = ended.getCompletedTasks() > 0
                || revival.getTasksList().stream().anyMatch(task -> task.getAttemptsCount() > 0);
        Dependencies.Outlook outlook =
                dependencies.outlook(hasRun ? JobSpec.getDefaultInstance() : ended.getSpec(), parents);
        outlook.doom().ifPresent(reason -> {
            throw new BerthException(
                    ErrorCode.WRONG_STATE,
                    "job " + ended.getId() + " would fail again: " + reason + ". Retry that first.");
        });

        JobRecord.Builder record = ended.toBuilder()
                .setState(JobState.QUEUED)
                .clearCancelled()
                .clearHeld()
                .clearReason()
                .clearStartTime()
                .clearEndTime()
                .clearAwaited()
                .addAllAwaited(outlook.awaited())
                .setReadyTime(Math.max(
                        state.now(), ended.getSubmitTime() + ended.getSpec().getDelayMs()))
                .setCompletedTasks(ended.getCompletedTasks() - count(revival, JobState.COMPLETED))
                .setFailedTasks(ended.getFailedTasks() - count(revival, JobState.FAILED))
                .setCancelledTasks(ended.getCancelledTasks() - count(revival, JobState.CANCELLED));
        Job job = state.enter(record.build(), revival.getDraft());
        for (TaskRecord task : revival.getTasksList()) {
            state.write(job, TaskRecords.revived(task));
        }
    }

    private static int count(Revival revival, JobState state) {
        return (int) revival.getTasksList().stream()
                .filter(task -> task.getState() == state)
                .count();
    }

    void requireRoom() {
        int waiting = state.waiting().all();
        int limit = state.policy().maxQueueSize();
        if (limit > 0 && waiting >= limit) {
            throw new BerthException(
                    ErrorCode.QUEUE_FULL,
                    "the queue holds " + Text.count(waiting, "waiting job") + " and its limit is " + limit
                            + ". Submit again when some have started, or raise max_queue_size.");
        }
    }
}
