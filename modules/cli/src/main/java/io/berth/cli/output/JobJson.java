package io.berth.cli.output;

import io.berth.api.v1.Attempt;
import io.berth.api.v1.Consumption;
import io.berth.api.v1.Job;
import io.berth.api.v1.TaskCounts;

/** Jobs for scripts. Every key is always present, and keys are only ever added. */
public final class JobJson {
    private JobJson() {}

    public static void job(Json json, Job job) {
        fields(json.beginObject(), job).endObject();
    }

    /** The members alone, for an object that adds its own. */
    public static Json fields(Json json, Job job) {
        json.field("id", job.getId())
                .field("name", job.getName())
                .field("user", job.getUser())
                .field("owner", job.getOwner())
                .field("state", job.getState().name())
                .field("reason", job.getReason())
                .field("priority", job.getPriority())
                .field("command", job.getCommand())
                .field("cwd", job.getCwd())
                .field("gpus", job.getGpus())
                .field("cpus", job.getCpus())
                .field("memory_mb", job.getMemoryMb())
                .field("require", job.getRequire())
                .field("walltime_seconds", job.getWalltimeSeconds())
                .field("node", job.getNode())
                .field("exit_code", job.hasExitCode() ? job.getExitCode() : null)
                .field("signal", job.hasSignal() ? job.getSignal() : null)
                .time("submit_time", job.hasSubmitTime() ? job.getSubmitTime() : null)
                .time("start_time", job.hasStartTime() ? job.getStartTime() : null)
                .time("end_time", job.hasEndTime() ? job.getEndTime() : null)
                .field("timed_out", job.getTimedOut())
                .field("out_of_memory", job.getOutOfMemory())
                .field("gpu_memory_mb", job.getGpuMemoryMb())
                .field("gpu_slot", job.getGpuSlot())
                .field("gpu_model", job.getGpuModel())
                .field("exclusive", job.getExclusive())
                .field("prefer", job.getPrefer())
                .field("retries", job.getRetries())
                .field("held", job.getHeld())
                .field("output", job.getOutput())
                .field("schedule", job.getSchedule())
                .field("array", job.getArray())
                .field("nodes", job.getNodes());
        tasks(json.key("tasks"), Tasks.counts(job));
        used(json.key("used"), job.getUsed());
        json.key("after").array(job.getAfterList(), Json::text);
        json.key("after_any").array(job.getAfterAnyList(), Json::text);
        return json.key("attempts").array(job.getAttemptsList(), JobJson::attempt);
    }

    private static void tasks(Json json, TaskCounts tasks) {
        json.beginObject()
                .field("total", tasks.getTotal())
                .field("queued", tasks.getQueued())
                .field("running", tasks.getRunning())
                .field("completed", tasks.getCompleted())
                .field("failed", tasks.getFailed())
                .field("cancelled", tasks.getCancelled())
                .endObject();
    }

    private static void used(Json json, Consumption used) {
        json.beginObject()
                .field("cpu_seconds", used.hasCpuSeconds() ? used.getCpuSeconds() : null)
                .field("peak_memory_mb", used.hasPeakMemoryMb() ? used.getPeakMemoryMb() : null)
                .field("mean_gpu_percent", used.hasMeanGpuPercent() ? used.getMeanGpuPercent() : null)
                .endObject();
    }

    private static void attempt(Json json, Attempt attempt) {
        json.beginObject()
                .field("task", attempt.getTask())
                .field("number", attempt.getNumber())
                .field("node", attempt.getNode())
                .key("gpu_indices")
                .array(attempt.getGpuIndicesList(), Json::number)
                .field("pid", attempt.getPid())
                .time("start_time", attempt.hasStartTime() ? attempt.getStartTime() : null)
                .time("end_time", attempt.hasEndTime() ? attempt.getEndTime() : null)
                .field("exit_code", attempt.hasExitCode() ? attempt.getExitCode() : null)
                .field("signal", attempt.hasSignal() ? attempt.getSignal() : null)
                .field("outcome", attempt.getOutcome())
                .field("note", attempt.getNote())
                .field("stdout_tail", attempt.getStdoutTail().toStringUtf8())
                .field("stderr_tail", attempt.getStderrTail().toStringUtf8());
        used(json.key("used"), attempt.getUsed());
        json.endObject();
    }
}
