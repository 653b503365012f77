package io.berth.cli.output;

import io.berth.api.Text;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.config.Durations;
import io.berth.config.Sizes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** Jobs for people to read. Scripts written for Tasch rely on the table's first two columns and on the labels. */
public final class JobText {
    private static final int NAME_CHARACTERS = 20;
    private static final int COMMAND_CHARACTERS = 40;
    private static final int TAIL_LINES = 10;
    private static final int LABEL_WIDTH = 11;

    private JobText() {}

    public static Table<Job> table(Terminal terminal) {
        return new Table<Job>(terminal)
                .column("JOB_ID", Job::getId)
                .column("STATE", job -> job.getState().name(), job -> color(job.getState()))
                .column("USER", Job::getUser)
                .column("NODE", Job::getNode)
                .column("PRI", job -> Integer.toString(job.getPriority()))
                .column("GPUS", job -> Text.number(job.getGpus()))
                .column("TIME", JobText::runTime)
                .column("NAME", job -> Text.abbreviate(job.getName(), NAME_CHARACTERS))
                .column("COMMAND", job -> Text.abbreviate(job.getCommand(), COMMAND_CHARACTERS))
                .column("REASON", Job::getReason);
    }

    /** "job 7 failed: the reason". */
    public static String summary(Job job) {
        String state = switch (job.getState()) {
            case QUEUED -> "is waiting";
            case RUNNING -> "is running";
            case CANCELLED -> "was cancelled";
            default -> job.getState().name().toLowerCase(Locale.ROOT);
        };
        return "job " + job.getId() + " " + state
                + (job.getReason().isEmpty() ? "" : ": " + Printable.line(job.getReason()));
    }

    public static void printStatus(Terminal terminal, Job job) {
        List<String> lines = new ArrayList<>();
        addField(lines, "Job", job.getId());
        addField(lines, "Name", job.getName());
        lines.add(label("State")
                + terminal.paint(color(job.getState()), job.getState().name()));
        addField(lines, job.getState() == JobState.FAILED ? "Error" : "Reason", job.getReason());
        addField(lines, "Command", job.getCommand());
        addField(lines, "Directory", job.getCwd());
        addField(lines, "User", job.getUser());
        addField(lines, "Owner", job.getOwner().equals(job.getUser()) ? "" : job.getOwner());
        addField(lines, "Priority", Integer.toString(job.getPriority()));
        addField(lines, "Resources", resources(job));
        addField(lines, "Require", job.getRequire());
        addField(lines, "Worker", job.getNode());
        addField(lines, "Submit", job.hasSubmitTime() ? Times.local(job.getSubmitTime()) : "");
        addField(lines, "Start", job.hasStartTime() ? Times.local(job.getStartTime()) : "");
        addField(lines, "End", job.hasEndTime() ? Times.local(job.getEndTime()) : "");
        addField(lines, "Duration", runTime(job));
        addField(lines, "Exit code", job.hasExitCode() ? Integer.toString(job.getExitCode()) : "");
        addField(lines, "Signal", job.hasSignal() ? Integer.toString(job.getSignal()) : "");
        if (job.getAttemptsCount() > 0) {
            Attempt last = job.getAttempts(job.getAttemptsCount() - 1);
            addBlock(lines, "Attempts", attempts(job));
            addBlock(lines, "Output", lastLines(last.getStdoutTail().toStringUtf8()));
            addBlock(lines, "Stderr", lastLines(last.getStderrTail().toStringUtf8()));
        }
        terminal.print(String.join("\n", lines));
    }

    private static void addField(List<String> lines, String name, String value) {
        if (!value.isEmpty()) {
            lines.add(label(name) + Printable.line(value));
        }
    }

    private static void addBlock(List<String> lines, String name, List<String> values) {
        String margin = label(name);
        for (String value : values) {
            lines.add((margin + Printable.line(value)).stripTrailing());
            margin = " ".repeat(LABEL_WIDTH);
        }
    }

    private static String label(String name) {
        return name + ":" + " ".repeat(LABEL_WIDTH - name.length() - 1);
    }

    private static String resources(Job job) {
        StringJoiner resources = new StringJoiner(", ");
        resources.add(Text.count(job.getGpus(), "GPU")).add(Text.count(job.getCpus(), "CPU"));
        if (job.getMemoryMb() > 0) {
            resources.add(Sizes.formatMebibytes(job.getMemoryMb()) + " of memory");
        }
        if (job.getWalltimeSeconds() > 0) {
            resources.add("for at most " + Durations.format(Duration.ofSeconds(job.getWalltimeSeconds())));
        }
        return resources.toString();
    }

    private static List<String> attempts(Job job) {
        List<String> lines = new ArrayList<>();
        for (Attempt attempt : job.getAttemptsList()) {
            StringJoiner where = new StringJoiner(", ").add("#" + attempt.getNumber() + " on " + attempt.getNode());
            if (attempt.getGpuIndicesCount() > 0) {
                List<String> indices = attempt.getGpuIndicesList().stream()
                        .map(String::valueOf)
                        .toList();
                where.add("GPU " + String.join(",", indices));
            }
            if (attempt.getPid() > 0) {
                where.add("pid " + attempt.getPid());
            }
            lines.add(where + (attempt.getOutcome().isEmpty() ? "" : ": " + attempt.getOutcome()));
            if (!attempt.getNote().isEmpty()) {
                lines.add("   " + attempt.getNote());
            }
        }
        return lines;
    }

    /** As a terminal would leave them: of a line that a progress bar rewrote, only the last version. */
    private static List<String> lastLines(String output) {
        String text = output.stripTrailing();
        if (text.isEmpty()) {
            return List.of();
        }
        List<String> lines = List.of(text.split("\r*\n", -1));
        return lines.stream()
                .skip(Math.max(0, lines.size() - TAIL_LINES))
                .map(line -> line.substring(line.lastIndexOf('\r') + 1).replace("\t", "    "))
                .toList();
    }

    private static String runTime(Job job) {
        if (!job.hasStartTime() || job.getState() == JobState.QUEUED) {
            return "";
        }
        Instant end = job.hasEndTime() ? Times.instant(job.getEndTime()) : Instant.now();
        return Times.between(Times.instant(job.getStartTime()), end);
    }

    private static Color color(JobState state) {
        return switch (state) {
            case QUEUED -> Color.YELLOW;
            case RUNNING -> Color.CYAN;
            case COMPLETED -> Color.GREEN;
            case FAILED -> Color.RED;
            default -> Color.NONE;
        };
    }
}
