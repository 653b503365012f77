package io.berth.service;

import com.google.protobuf.Timestamp;
import io.berth.api.CommandLines;
import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.Units;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuShare;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;

/** A stored job as the API shows it. Its environment, variables and output are left out. */
final class JobViews {
    private JobViews() {}

    static Job.Builder of(StoredJob stored) {
        JobRecord record = stored.getJob();
        JobSpec spec = record.getSpec();
        Resources needs = spec.getResources();
        boolean stopping = record.getCancelled() && record.getState() == JobState.RUNNING;
        Job.Builder job = Job.newBuilder()
                .setId(Long.toString(record.getId()))
                .setName(spec.getName())
                .setUser(record.getUser())
                .setOwner(record.getOwner())
                .setState(record.getState())
                .setReason(stopping ? "stopping: " + record.getReason() : record.getReason())
                .setPriority(record.getPriority())
                .setCommand(CommandLines.display(spec))
                .setCwd((spec.getCwd().isEmpty() ? spec.getCallerDirectory() : spec.getCwd()).toStringUtf8())
                .setGpus(Units.gpus((long) needs.getGpuCount() * needs.getGpuShareMillionths()))
                .setCpus(Units.cpus(needs.getCpuMillis()))
                .setMemoryMb(needs.getMemoryMb())
                .setRequire(spec.getRequirement())
                .setWalltimeSeconds((int) (record.getWalltimeMs() / 1000))
                .setSubmitTime(timestamp(record.getSubmitTime()));
        if (record.getStartTime() != 0) {
            job.setStartTime(timestamp(record.getStartTime()));
        }
        if (record.getEndTime() != 0) {
            job.setEndTime(timestamp(record.getEndTime()));
        }
        for (TaskRecord task : stored.getTasksList()) {
            task.getAttemptsList().forEach(attempt -> job.addAttempts(of(task, attempt)));
        }
        if (job.getAttemptsCount() > 0 && record.getState() != JobState.QUEUED) {
            showAsLatest(job, job.getAttempts(job.getAttemptsCount() - 1));
        }
        return job;
    }

    private static void showAsLatest(Job.Builder job, Attempt attempt) {
        job.setNode(attempt.getNode());
        if (attempt.hasExitCode()) {
            job.setExitCode(attempt.getExitCode());
        }
        if (attempt.hasSignal()) {
            job.setSignal(attempt.getSignal());
        }
    }

    private static Attempt of(TaskRecord task, AttemptRecord record) {
        Attempt.Builder attempt = Attempt.newBuilder()
                .setTask(Ids.task(task.getJob(), task.getIndex()))
                .setNumber(record.getNumber())
                .setNode(record.getNode())
                .setPid(record.getPid())
                .setNote(record.getNote())
                .setStartTime(timestamp(record.getStartTime()));
        record.getGrant().getGpusList().stream()
                .map(GpuShare::getIndex)
                .sorted()
                .forEach(attempt::addGpuIndices);
        if (record.hasExit()) {
            Exit exit = record.getExit();
            attempt.setEndTime(timestamp(record.getEndTime())).setOutcome(Exits.describe(exit, record.getNode()));
            if (exit.getKind() == Exit.Kind.EXITED) {
                attempt.setExitCode(exit.getCode());
            } else if (exit.getKind() == Exit.Kind.SIGNALLED) {
                attempt.setSignal(exit.getSignal());
            }
        }
        return attempt.build();
    }

    private static Timestamp timestamp(long millis) {
        return Timestamp.newBuilder()
                .setSeconds(Math.floorDiv(millis, 1000))
                .setNanos(Math.floorMod(millis, 1000) * 1_000_000)
                .build();
    }
}
