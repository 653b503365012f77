package io.berth.cli.output;

import io.berth.api.Ids;
import io.berth.api.Text;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Consumption;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.config.Durations;
import io.berth.config.Sizes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;

/** One job in full, for people to read. Scripts written for Tasch rely on the labels. */
public final class StatusText {
    private static final int TAIL_LINES = 10;

    private StatusText() {}

    public static void print(Terminal terminal, Job job) {
        Fields fields = new Fields(terminal)
                .add("Job", job.getId())
                .add("Name", job.getName())
                .add("State", job.getState().name(), JobText.color(job.getState()))
                .add(job.getState() == JobState.FAILED ? "Error" : "Reason", job.getReason())
                .add("Held", job.getHeld() ? "until `berth jobs release`" : "")
                .add("Array", job.getArray())
                .add("Tasks", Tasks.isArray(job) ? Tasks.progress(job) : "")
                .add("Nodes", job.getNodes() > 0 ? Integer.toString(job.getNodes()) : "")
                .add("Command", job.getCommand())
                .add("Group", Ids.group(job))
                .add("Directory", job.getCwd())
                .add("Log file", job.getOutput())
                .add("User", job.getUser())
                .add("Owner", job.getOwner().equals(job.getUser()) ? "" : job.getOwner())
                .add("Schedule", job.getSchedule())
                .add("Priority", Integer.toString(job.getPriority()))
                .add("Resources", resources(job))
                .add("Require", job.getRequire())
                .add("Prefer", job.getPrefer())
                .add("After", String.join(", ", job.getAfterList()))
                .add("After any", String.join(", ", job.getAfterAnyList()))
                .add("Retries", job.getRetries() > 0 ? "up to " + job.getRetries() : "")
                .add("Worker", job.getNode())
                .add("Submit", job.hasSubmitTime() ? Times.local(job.getSubmitTime()) : "")
                .add("Start", job.hasStartTime() ? Times.local(job.getStartTime()) : "")
                .add("End", job.hasEndTime() ? Times.local(job.getEndTime()) : "")
                .add("Duration", JobText.runTime(job) + (job.getTimedOut() ? " (stopped at the walltime)" : ""))
                .add("Used", used(job.getUsed()))
                .add("Exit code", job.hasExitCode() ? Integer.toString(job.getExitCode()) : "")
                .add("Signal", job.hasSignal() ? Integer.toString(job.getSignal()) : "")
                .addBlock("Attempts", attempts(job));
        if (job.getAttemptsCount() > 0) {
            addEndOfLogs(fields, job);
        }
        fields.print();
    }

    private static String gpus(Job job) {
        if (job.getGpuMemoryMb() > 0) {
            return Sizes.formatMebibytes(job.getGpuMemoryMb()) + " of a GPU";
        }
        return job.getGpuSlot() ? "1 GPU slot" : Text.count(job.getGpus(), "GPU");
    }

    private static String resources(Job job) {
        StringJoiner resources = new StringJoiner(", ");
        resources.add(gpus(job) + (job.getGpuModel().isEmpty() ? "" : " (" + job.getGpuModel() + ")"));
        resources.add(Text.count(job.getCpus(), "CPU"));
        if (job.getMemoryMb() > 0) {
            resources.add(Sizes.formatMebibytes(job.getMemoryMb()) + " of memory");
        }
        if (job.getExclusive()) {
            resources.add("the node to itself");
        }
        if (job.getWalltimeSeconds() > 0) {
            resources.add("for at most " + Durations.format(Duration.ofSeconds(job.getWalltimeSeconds())));
        }
        return (job.getNodes() > 0 ? "on each node " : "") + resources;
    }

    private static String used(Consumption used) {
        StringJoiner measures = new StringJoiner(", ");
        if (used.hasCpuSeconds()) {
            double seconds = used.getCpuSeconds();
            String time = seconds < 60
                    ? Text.number(Math.round(seconds * 100) / 100.0) + "s"
                    : Durations.format(Duration.ofSeconds(Math.round(seconds)));
            measures.add(time + " of CPU time");
        }
        if (used.hasPeakMemoryMb()) {
            measures.add(Sizes.formatMebibytes(used.getPeakMemoryMb()) + " of memory at the peak");
        }
        if (used.hasMeanGpuPercent()) {
            measures.add(used.getMeanGpuPercent() + "% mean GPU use");
        }
        return measures.toString();
    }

    private static List<String> attempts(Job job) {
        List<String> lines = new ArrayList<>();
        for (Attempt attempt : job.getAttemptsList()) {
            String task = Tasks.hasSeveral(job) ? attempt.getTask() + " " : "";
            StringJoiner where =
                    new StringJoiner(", ").add(task + "#" + attempt.getNumber() + " on " + attempt.getNode());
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
            if (attempt.hasUsed() && (job.getAttemptsCount() > 1 || !job.hasUsed())) {
                lines.add("   used " + used(attempt.getUsed()));
            }
            if (!attempt.getNote().isEmpty()) {
                lines.add("   " + attempt.getNote());
            }
        }
        long shown =
                job.getAttemptsList().stream().map(Attempt::getTask).distinct().count();
        if (Tasks.isArray(job)
                && shown > 0
                && shown < Tasks.ended(job) + job.getTasks().getRunning()) {
            lines.add("and more: `berth jobs tasks " + job.getId() + "` lists them, and takes -s failed");
        }
        return lines;
    }

    private static void addEndOfLogs(Fields fields, Job job) {
        Attempt shown = mostTelling(job);
        List<String> stdout = lastLines(shown.getStdoutTail().toStringUtf8());
        List<String> stderr = lastLines(shown.getStderrTail().toStringUtf8());
        if (Tasks.hasSeveral(job) && !(stdout.isEmpty() && stderr.isEmpty())) {
            fields.add("Log of", shown.getTask() + " #" + shown.getNumber());
        }
        fields.addBlock("Output", stdout).addBlock("Stderr", stderr);
    }

    /** An array's sample has failed and running tasks first, and a gang's node is that of the rank that speaks for it. */
    private static Attempt mostTelling(Job job) {
        if (Tasks.isArray(job)) {
            return job.getAttemptsList().stream()
                    .filter(attempt ->
                            attempt.getTask().equals(job.getAttempts(0).getTask()))
                    .max(Comparator.comparingInt(Attempt::getNumber))
                    .orElseThrow();
        }
        return job.getAttemptsList().stream()
                .max(Comparator.comparingInt(Attempt::getNumber)
                        .thenComparing(attempt -> attempt.getNode().equals(job.getNode())))
                .orElseThrow();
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
}
