package io.berth.scheduling;

import io.berth.api.bus.Launch;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.Placer.Placement;

/** Starts, ends and cancels tasks, and keeps each job's record in step with its tasks. */
final class Lifecycle {
    private final ClusterState state;

    Lifecycle(ClusterState state) {
        this.state = state;
    }

    void start(Job job, Placement placement, long now) {
        Node node = placement.node();
        node.ledger().checkRoomFor(placement.grant());
        TaskRecord task = Tasks.started(
                job.nextTask(),
                AttemptRecord.newBuilder()
                        .setEpoch(state.epoch())
                        .setNode(node.name())
                        .setNodeId(node.ledger().offer().getId())
                        .setNodeBootId(node.ledger().offer().getBootId())
                        .setGrant(placement.grant())
                        .setStartTime(now));
        state.write(job, task);

        JobRecord.Builder record = job.record().toBuilder().setState(JobState.RUNNING);
        record.setNextTask(Math.max(record.getNextTask(), task.getIndex() + 1));
        if (record.getStartTime() == 0) {
            record.setStartTime(now);
        }
        state.write(job, record.build());
        sendLaunch(job, task);
    }

    void sendLaunch(Job job, TaskRecord task) {
        AttemptRecord attempt = Tasks.lastAttempt(task);
        Launch launch = Launch.newBuilder()
                .setId(Tasks.lastAttemptId(task))
                .setGrant(attempt.getGrant())
                .setSpec(job.record().getSpec())
                .setEnvironment(state.environmentOf(job))
                .setWalltimeMs(job.record().getWalltimeMs())
                .build();
        state.outbox().launch(attempt.getNode(), launch);
    }

    void sendStop(TaskRecord task) {
        state.outbox().stop(Tasks.lastAttempt(task).getNode(), Tasks.lastAttemptId(task), StopCause.STOP_CANCELLED);
    }

    /** Call only once every process of the attempt is gone: its GPUs are handed on. */
    void end(Job job, TaskRecord task, AttemptStatus status, long endTime) {
        TaskRecord ended = Tasks.ended(task, status, endTime, job.record().getCancelled());
        state.write(job, ended);

        JobRecord.Builder record = job.record().toBuilder();
        AttemptRecord attempt = Tasks.lastAttempt(ended);
        if (ended.getState() == JobState.COMPLETED) {
            record.setCompletedTasks(record.getCompletedTasks() + 1);
        } else if (ended.getState() == JobState.FAILED) {
            record.setFailedTasks(record.getFailedTasks() + 1);
        }
        boolean endedBadly = ended.getState() == JobState.FAILED || ended.getState() == JobState.CANCELLED;
        if (endedBadly && record.getReason().isEmpty()) {
            record.setReason(Endings.reason(job.record(), attempt));
        }
        settle(job, record, attempt.getEndTime());
    }

    void cancel(Job job, String reason, long now) {
        for (TaskRecord task : job.requeuedTasks()) {
            state.write(job, task.toBuilder().setState(JobState.CANCELLED).build());
        }
        job.runningTasks().forEach(this::sendStop);
        JobRecord.Builder record = job.record().toBuilder();
        if (!record.getCancelled()) {
            record.setCancelled(true).setReason(reason);
        }
        settle(job, record, now);
    }

    private void settle(Job job, JobRecord.Builder record, long time) {
        if (job.isRunning()) {
            record.setState(JobState.RUNNING);
        } else if (!record.getCancelled() && job.hasTaskReady()) {
            record.setState(JobState.QUEUED);
        } else {
            record.setState(finalState(record)).setEndTime(Math.max(time, record.getSubmitTime()));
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
