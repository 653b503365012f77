package io.berth.cli.output;

import io.berth.api.v1.Explanation;
import io.berth.api.v1.Schedule;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.Usage;

/** The scheduler's answers for scripts. Every key is always present, and keys are only ever added. */
public final class SchedulingJson {
    private SchedulingJson() {}

    public static void submission(Json json, SubmitResponse response) {
        json.beginObject()
                .field("id", response.getId())
                .key("warnings")
                .array(response.getWarningsList(), Json::text)
                .optional("schedule", response.hasSchedule() ? response.getSchedule() : null, SchedulingJson::schedule)
                .optional(
                        "explanation",
                        response.hasExplanation() ? response.getExplanation() : null,
                        SchedulingJson::explanation)
                .endObject();
    }

    public static void explanation(Json json, Explanation explanation) {
        json.beginObject()
                .field("verdict", explanation.getVerdict().name())
                .field("reason", explanation.getReason())
                .key("details")
                .array(explanation.getDetailsList(), Json::text)
                .field("queue_position", explanation.getQueuePosition())
                .field("queue_length", explanation.getQueueLength())
                .time("estimated_start", explanation.hasEstimatedStart() ? explanation.getEstimatedStart() : null)
                .endObject();
    }

    public static void schedule(Json json, Schedule schedule) {
        json.beginObject()
                .field("name", schedule.getName())
                .field("user", schedule.getUser())
                .field("owner", schedule.getOwner())
                .field("command", schedule.getCommand())
                .field("every_seconds", schedule.getEverySeconds())
                .field("cron", schedule.getCron())
                .field("time_zone", schedule.getTimeZone())
                .time("next_time", schedule.hasNextTime() ? schedule.getNextTime() : null)
                .field("last_job", schedule.getLastJob())
                .field("skipped", schedule.getSkipped())
                .endObject();
    }

    public static void usage(Json json, Usage usage) {
        json.beginObject()
                .field("user", usage.getUser())
                .field("gpu_hours", usage.getGpuHours())
                .field("cpu_hours", usage.getCpuHours())
                .field("recent_hours", usage.getRecentHours())
                .field("penalty", usage.getPenalty())
                .field("running_tasks", usage.getRunningTasks())
                .field("running_gpus", usage.getRunningGpus())
                .field("waiting_jobs", usage.getWaitingJobs())
                .field("max_running_tasks", usage.hasMaxRunningTasks() ? usage.getMaxRunningTasks() : null)
                .field("max_running_gpus", usage.hasMaxRunningGpus() ? usage.getMaxRunningGpus() : null)
                .endObject();
    }
}
