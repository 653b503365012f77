package io.berth.scheduling.jobs;

import io.berth.api.CommandLines;
import io.berth.api.Exits;
import io.berth.api.Text;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Exit;
import io.berth.api.records.JobRecord;
import io.berth.api.records.TaskRecord;
import io.berth.config.Durations;
import io.berth.config.Sizes;
import java.time.Duration;

/** The reason of a job whose attempt ended badly. */
public final class Endings {
    private static final int SHELL_CANNOT_EXECUTE = 126;
    private static final int SHELL_NOT_FOUND = 127;

    private Endings() {}

    static boolean shellCouldNotStart(JobRecord job, Exit exit) {
        return !shellHint(job, exit).isEmpty();
    }

    public static String reason(JobRecord job, TaskRecord task) {
        AttemptRecord attempt = TaskRecords.lastAttempt(task);
        String retries = task.getRetriesUsed() == 1 ? "1 retry" : task.getRetriesUsed() + " retries";
        Exit exit = attempt.getExit();
        String outcome = Exits.describe(exit, attempt.getNode());
        return switch (exit.getStopCause()) {
            case STOP_WALLTIME ->
                "walltime of " + Durations.format(Duration.ofMillis(job.getWalltimeMs())) + " exceeded; " + outcome;
            case STOP_MEMORY ->
                "killed: used more than its "
                        + Sizes.formatMebibytes(attempt.getGrant().getMemoryMb());
            case STOP_SHUTDOWN -> "killed by `berth stop --kill`; " + outcome;
            case NOT_STOPPED, STOP_CANCELLED, UNRECOGNIZED ->
                outcome + shellHint(job, exit) + (task.getRetriesUsed() > 0 ? ", after " + retries : "");
        };
    }

    private static String shellHint(JobRecord job, Exit exit) {
        if (!job.getSpec().getShell() || exit.getKind() != Exit.Kind.EXITED) {
            return "";
        }
        String command = job.getSpec().getListedCommands()
                ? ""
                : ": " + Text.abbreviate(CommandLines.display(job.getSpec()), 200);
        return switch (exit.getCode()) {
            case SHELL_NOT_FOUND -> ", the shell's code for a command that was not found" + command;
            case SHELL_CANNOT_EXECUTE -> ", the shell's code for a command that is not executable" + command;
            default -> "";
        };
    }
}
