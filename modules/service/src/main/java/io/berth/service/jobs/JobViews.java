package io.berth.service.jobs;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.berth.api.CommandLines;
import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.TaskIndices;
import io.berth.api.Text;
import io.berth.api.Timestamps;
import io.berth.api.Units;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Changes;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuShare;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import io.berth.api.records.StopCause;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.TaskCounts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A stored job as the API shows it. Its environment, variables and output are left out. */
public final class JobViews {
    private JobViews() {}

    /** The jobs that a batch ends. A plain job's task ends in the same batch, so its attempts are at hand. */
    public static List<Job> endedIn(Changes changes) {
        Map<Long, StoredJob.Builder> ended = new LinkedHashMap<>();
        for (JobRecord job : changes.getJobsList()) {
            if (JobStates.hasEnded(job.getState())) {
                ended.put(job.getId(), StoredJob.newBuilder().setJob(job));
            }
        }
        for (TaskRecord task : changes.getTasksList()) {
            StoredJob.Builder job = ended.get(task.getJob());
            if (job != null && !job.getJob().getSpec().hasArray()) {
                job.addTasks(task);
            }
        }
        return ended.values().stream()
                .map(job -> of(JobOrTask.whole(job.build())).build())
                .toList();
    }

    static Job.Builder of(JobOrTask subject) {
        Job.Builder job = asSubmitted(subject.job())
                .setId(subject.id())
                .setState(subject.state())
                .setReason(reason(subject))
                .setCommand(command(subject));
        for (TaskRecord task : subject.stored().getTasksList()) {
            task.getAttemptsList().forEach(attempt -> job.addAttempts(of(task, attempt)));
        }
        addTimes(job, subject);
        if (subject.isWholeArray()) {
            return job.setArray(TaskIndices.describe(subject.job().getSpec())).setTasks(counts(subject));
        }
        if (subject.isWholeGang()) {
            job.setNodes(subject.job().getSpec().getTaskCount());
        }
        if (job.getAttemptsCount() > 0 && subject.state() != JobState.QUEUED) {
            TaskRecord task = subject.task().orElseThrow();
            AttemptRecord latest = task.getAttempts(task.getAttemptsCount() - 1);
            job.setTimedOut(latest.getExit().getStopCause() == StopCause.STOP_WALLTIME);
            job.setOutOfMemory(latest.getExit().getStopCause() == StopCause.STOP_MEMORY);
            // One rank may have ended well while its gang has yet to.
            showAsLatest(job, of(task, latest), !subject.isWholeGang() || subject.hasEnded());
            List<TaskRecord> ranks = subject.isWholeGang() ? subject.stored().getTasksList() : List.of(task);
            if (ranks.size() >= job.getNodes()) {
                Consumptions.ofLastAttempts(ranks).ifPresent(job::setUsed);
            }
        }
        return job;
    }

    private static Job.Builder asSubmitted(JobRecord record) {
        JobSpec spec = record.getSpec();
        Resources needs = spec.getResources();
        return Job.newBuilder()
                .setName(spec.getName())
                .setUser(record.getUser())
                .setOwner(record.getOwner())
                .setPriority(record.getPriority())
                .setCwd((spec.getCwd().isEmpty() ? spec.getCallerDirectory() : spec.getCwd()).toStringUtf8())
                .setGpus(Units.gpus((long) needs.getGpuCount() * needs.getGpuShareMillionths()))
                .setGpuMemoryMb(needs.getGpuMemoryMb())
                .setGpuSlot(needs.getGpuSlot())
                .setGpuModel(needs.getGpuModel())
                .setCpus(Units.cpus(needs.getCpuMillis()))
                .setMemoryMb(needs.getMemoryMb())
                .setExclusive(needs.getExclusive())
                .setRequire(spec.getRequirement())
                .setPrefer(spec.getPreference())
                .setWalltimeSeconds((int) (record.getWalltimeMs() / 1000))
                .setRetries(record.getMaxRetries())
                .setHeld(record.getHeld() && !JobStates.hasEnded(record.getState()))
                .addAllAfter(Lists.transform(spec.getAfterList(), String::valueOf))
                .addAllAfterAny(Lists.transform(spec.getAfterAnyList(), String::valueOf))
                .setOutput(
                        spec.getOutput().isEmpty()
                                ? spec.getScript().getSettings().getStdoutPath()
                                : spec.getOutput().toStringUtf8())
                .setSchedule(record.getSchedule())
                .setSubmitTime(Timestamps.ofMillis(record.getSubmitTime()));
    }

    private static String command(JobOrTask subject) {
        JobSpec spec = subject.job().getSpec();
        if (!spec.getListedCommands() || spec.getTaskCount() == 1) {
            return CommandLines.display(spec);
        }
        if (subject.isWholeArray()) {
            return CommandLines.display(spec) + " # and " + Text.count(spec.getTaskCount() - 1, "more command");
        }
        ByteString line = subject.stored().getListedCommand();
        return line.isEmpty() ? "# command " + (subject.index().getAsInt() + 1) + " of its list" : line.toStringUtf8();
    }

    private static String reason(JobOrTask subject) {
        JobRecord job = subject.job();
        boolean running = subject.state() == JobState.RUNNING;
        if (running && job.getCancelled()) {
            return "stopping: " + job.getReason();
        }
        Optional<AttemptRecord> settled = subject.task()
                .filter(task -> running)
                .map(task -> Iterables.getLast(task.getAttemptsList()))
                .filter(attempt -> attempt.hasSettlement() && !attempt.hasExit());
        if (settled.isPresent()) {
            return "stopping: " + Exits.settled(settled.get().getSettlement()).getDetail();
        }
        if (subject.index().isPresent()) {
            return subject.task()
                    .map(task -> (running && task.getCancelled() ? "stopping: " : "") + task.getReason())
                    .orElse(subject.hasEnded() ? job.getReason() : "");
        }
        // Retrying some of an array's tasks clears the reason, and leaves the others as they ended.
        boolean unexplained = job.getReason().isEmpty() && subject.hasEnded() && job.getState() != JobState.COMPLETED;
        return unexplained
                ? Text.count(job.getFailedTasks() + job.getCancelledTasks(), "task") + " did not complete"
                : job.getReason();
    }

    private static void addTimes(Job.Builder job, JobOrTask subject) {
        long start = subject.job().getStartTime();
        long end = subject.job().getEndTime();
        if (subject.index().isPresent()) {
            List<AttemptRecord> attempts =
                    subject.task().map(TaskRecord::getAttemptsList).orElse(List.of());
            start = attempts.isEmpty() ? 0 : attempts.get(0).getStartTime();
            end = attempts.isEmpty() ? end : attempts.get(attempts.size() - 1).getEndTime();
        }
        if (start != 0) {
            job.setStartTime(Timestamps.ofMillis(start));
        }
        if (end != 0 && subject.hasEnded()) {
            job.setEndTime(Timestamps.ofMillis(end));
        }
    }

    private static TaskCounts counts(JobOrTask array) {
        JobRecord job = array.job();
        TaskCounts.Builder counts = TaskCounts.newBuilder()
                .setTotal(job.getSpec().getTaskCount())
                .setRunning(job.getRunningTasks())
                .setCompleted(job.getCompletedTasks())
                .setFailed(job.getFailedTasks())
                .setCancelled(job.getCancelledTasks());
        int rest = counts.getTotal()
                - counts.getRunning()
                - counts.getCompleted()
                - counts.getFailed()
                - counts.getCancelled();
        switch (array.stateOfUnstartedTasks()) {
            case FAILED -> counts.setFailed(counts.getFailed() + rest);
            case CANCELLED -> counts.setCancelled(counts.getCancelled() + rest);
            default -> counts.setQueued(rest);
        }
        return counts.build();
    }

    private static void showAsLatest(Job.Builder job, Attempt attempt, boolean withExit) {
        job.setNode(attempt.getNode());
        if (withExit && attempt.hasExitCode()) {
            job.setExitCode(attempt.getExitCode());
        }
        if (withExit && attempt.hasSignal()) {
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
                .setSettledBy(record.getSettlement().getBy())
                .setSettledError(record.getSettlement().getError())
                .setStartTime(Timestamps.ofMillis(record.getStartTime()));
        record.getGrant().getGpusList().stream()
                .map(GpuShare::getIndex)
                .sorted()
                .forEach(attempt::addGpuIndices);
        if (record.hasExit()) {
            Exit exit = record.getExit();
            attempt.setEndTime(Timestamps.ofMillis(record.getEndTime()))
                    .setOutcome(Exits.describe(exit, record.getNode()));
            if (exit.hasUsed()) {
                attempt.setUsed(exit.getUsed());
            }
            if (exit.getKind() == Exit.Kind.EXITED) {
                attempt.setExitCode(exit.getCode());
            } else if (exit.getKind() == Exit.Kind.SIGNALLED) {
                attempt.setSignal(exit.getSignal());
            }
        }
        return attempt.build();
    }
}
