package io.berth.scheduling;

import static java.util.Objects.requireNonNull;

import com.google.common.primitives.Longs;
import io.berth.api.bus.Happenings;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.placement.Node;

/** Counts what happens in one decision. It is shown each record before that replaces the last, and never one from the disk. */
final class Tally {
    private final Happenings.Builder seen = Happenings.newBuilder();

    Happenings happenings() {
        return seen.build();
    }

    void onSubmitted(JobRecord job) {
        seen.addSubmissions(Happenings.Submission.newBuilder()
                .setUser(job.getUser())
                .setTasks(job.getSpec().getTaskCount()));
    }

    void onChange(JobRecord next) {
        if (next.getState() == JobState.FAILED) {
            seen.setDeadLetters(seen.getDeadLetters() + 1);
        }
    }

    void onChange(Job job, TaskRecord next) {
        boolean ran = job.runningTask(next.getIndex()) != null;
        boolean runs = TaskRecords.hasLiveAttempt(next);
        if (runs && !ran) {
            onStart(job, next);
        }
        if (ran && !runs && TaskRecords.lastAttempt(next).getExit().getStopCause() == StopCause.STOP_WALLTIME) {
            seen.setWalltimeKills(seen.getWalltimeKills() + 1);
        }
        // Not `ran`: a rank's fate is settled only when its whole gang has ended.
        if (job.record().getState() == JobState.RUNNING) {
            noteFate(job, next);
        }
    }

    /** Each new leader gives an absent node up again, but only the first finds anything running there. */
    void onWrittenOff(Node node) {
        if (!node.ledger().holdings().isEmpty()) {
            seen.setLostWorkers(seen.getLostWorkers() + 1);
        }
    }

    private void onStart(Job job, TaskRecord started) {
        TaskRecord queued = requireNonNull(job.liveTask(started.getIndex()));
        long readyTime = Longs.max(
                job.record().getReadyTime(),
                queued.getRetryTime(),
                queued.getAttemptsCount() == 0
                        ? 0
                        : TaskRecords.lastAttempt(queued).getEndTime());
        seen.addWaitsMs(Math.max(0, TaskRecords.lastAttempt(started).getStartTime() - readyTime));
    }

    private void noteFate(Job job, TaskRecord task) {
        if (task.getState() == JobState.QUEUED && task.getRetryTime() != 0) {
            seen.setRetries(seen.getRetries() + 1);
        } else if (task.getState() == JobState.COMPLETED || task.getState() == JobState.FAILED) {
            AttemptRecord attempt = TaskRecords.lastAttempt(task);
            seen.addFinishes(Happenings.Finish.newBuilder()
                    .setUser(job.record().getUser())
                    .setState(task.getState())
                    .setRunMs(attempt.getEndTime() - attempt.getStartTime()));
        }
    }
}
