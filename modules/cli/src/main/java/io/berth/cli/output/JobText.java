package io.berth.cli.output;

import io.berth.api.Text;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.config.Sizes;
import java.time.Instant;
import java.util.Locale;

/** Jobs for people to read, a line to each. Scripts written for Tasch rely on the table's first two columns. */
public final class JobText {
    private static final int NAME_CHARACTERS = 20;
    private static final int COMMAND_CHARACTERS = 40;

    private JobText() {}

    public static Table<Job> table(Terminal terminal) {
        return new Table<Job>(terminal)
                .column("JOB_ID", Job::getId)
                .column("STATE", job -> job.getState().name(), job -> color(job.getState()))
                .column("USER", Job::getUser)
                .column("NODE", JobText::nodeCell)
                .column("PRI", job -> Integer.toString(job.getPriority()))
                .column("GPUS", JobText::gpuCell)
                .column("TIME", JobText::runTime)
                .column("NAME", job -> Text.abbreviate(job.getName(), NAME_CHARACTERS))
                .column("COMMAND", job -> Text.abbreviate(job.getCommand(), COMMAND_CHARACTERS))
                .column("REASON", JobText::progressAndReason);
    }

    /** Tasch's columns, and then the reason. */
    public static Table<Job> deadLetterTable(Terminal terminal) {
        return new Table<Job>(terminal)
                .column("JOB_ID", Job::getId)
                .column("STATE", job -> job.getState().name(), job -> color(job.getState()))
                .column("USER", Job::getUser)
                .column("WORKER", Job::getNode)
                .column("COMMAND", job -> Text.abbreviate(job.getCommand(), COMMAND_CHARACTERS))
                .column("REASON", JobText::progressAndReason);
    }

    /** "7 QUEUED held": what a command that changes a job prints. */
    public static String outcome(Job job, String message) {
        return job.getId() + " " + job.getState().name() + " " + message;
    }

    /** "job 7 failed: the reason". */
    public static String summary(Job job) {
        String state = switch (job.getState()) {
            case QUEUED -> "is waiting";
            case RUNNING -> "is running";
            case CANCELLED -> "was cancelled";
            default -> job.getState().name().toLowerCase(Locale.ROOT);
        };
        String detail = progressAndReason(job);
        if (job.getState() == JobState.QUEUED && detail.startsWith("waiting ")) {
            return "job " + job.getId() + " is " + Printable.line(detail);
        }
        return "job " + job.getId() + " " + state + (detail.isEmpty() ? "" : ": " + Printable.line(detail));
    }

    private static String nodeCell(Job job) {
        return job.getNodes() > 1 && !job.getNode().isEmpty()
                ? job.getNode() + "+" + (job.getNodes() - 1)
                : job.getNode();
    }

    private static String progressAndReason(Job job) {
        if (!Tasks.isArray(job)) {
            return job.getReason();
        }
        return Tasks.progress(job) + (job.getReason().isEmpty() ? "" : "; " + job.getReason());
    }

    private static String gpuCell(Job job) {
        if (job.getGpuMemoryMb() > 0) {
            return Sizes.formatMebibytes(job.getGpuMemoryMb()).replace(" ", "");
        }
        return job.getGpuSlot() ? "slot" : Text.number(job.getGpus());
    }

    static String runTime(Job job) {
        if (!job.hasStartTime() || job.getState() == JobState.QUEUED) {
            return "";
        }
        Instant end = job.hasEndTime() ? Times.instant(job.getEndTime()) : Instant.now();
        return Times.between(Times.instant(job.getStartTime()), end);
    }

    static Color color(JobState state) {
        return switch (state) {
            case QUEUED -> Color.YELLOW;
            case RUNNING -> Color.CYAN;
            case COMPLETED -> Color.GREEN;
            case FAILED -> Color.RED;
            default -> Color.NONE;
        };
    }
}
