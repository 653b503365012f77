package io.berth.cli.commands;

import io.berth.api.JobStates;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.LogPosition;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.cli.caller.Signal;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.LogFollower;
import io.berth.cli.client.Retry;
import io.berth.cli.output.JobText;
import io.berth.cli.output.LogPrinter;
import io.berth.cli.output.OutputException;
import io.berth.cli.output.Tasks;
import io.berth.cli.output.Terminal;
import io.berth.config.Patience;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** Makes a job feel like a local command: its output, its exit code, and nothing else unless something is amiss. */
final class AttachedJob {
    private static final Duration MOMENT = Duration.ofSeconds(1);
    private static final int CANNOT_EXECUTE = 126;
    private static final int NOT_FOUND = 127;
    private static final int SIGPIPE = 13;

    private final String id;
    private final BerthClient client;
    private final Terminal terminal;
    private final Interruptions interruptions;
    private final Retry retry;
    private final Set<String> notesShown = new HashSet<>();

    AttachedJob(String id, BerthClient client, Terminal terminal, Interruptions interruptions) {
        this.id = id;
        this.client = client;
        this.terminal = terminal;
        this.interruptions = interruptions;
        this.retry = Retry.forWatching(Patience.endless(), terminal::say, "berth logs -f " + id);
    }

    /** Returns the code for {@code run} to exit with. */
    int watchToEnd() {
        showNotes(awaitStart(id, client, retry, terminal));
        try {
            // Not the latest attempt: a quick failure may have been retried already.
            StreamLogsRequest logs = StreamLogsRequest.newBuilder()
                    .setId(id)
                    .setFollow(true)
                    .setResume(LogPosition.newBuilder().setAttempt(1))
                    .build();
            new LogFollower(client, retry, logs).follow(new LogPrinter(terminal));
        } catch (OutputException failure) {
            return afterLosingOutput(failure);
        }
        return conclude(awaitEnd());
    }

    /** Like a hang-up, this leaves the job running. */
    private int afterLosingOutput(OutputException failure) {
        // Ctrl-C also ends the reader of a pipe. The wait lets that signal arrive, and a short job finish.
        boolean ended = JobStates.hasEnded(
                retry.call(() -> client.waitForEnd(id, MOMENT)).getState());
        if (interruptions.wasInterrupted() || (ended && failure.readerLeft())) {
            return conclude(awaitEnd());
        }
        if (!failure.readerLeft()) {
            terminal.say(failure.getMessage() + "; `berth logs " + id + "` still has it");
        }
        if (!ended) {
            terminal.say(interruptions.farewell());
        }
        return failure.readerLeft() ? Signal.exitCode(SIGPIPE) : BerthCommand.FAILED;
    }

    /** Returns once the job has begun, or has ended without beginning. Says why if that takes more than a moment. */
    static Job awaitStart(String id, BerthClient client, Retry retry, Terminal terminal) {
        Job job = retry.call(() -> client.waitForStart(id, MOMENT));
        if (hasYetToBegin(job)) {
            terminal.say(JobText.summary(job));
        }
        while (hasYetToBegin(job)) {
            job = retry.call(() -> client.waitForStart(id, BerthClient.LONGEST_WAIT));
        }
        return job;
    }

    /** A job is also QUEUED before a retry, and an array between its tasks. */
    private static boolean hasYetToBegin(Job job) {
        return job.getState() == JobState.QUEUED
                && job.getAttemptsCount() == 0
                && !job.hasStartTime()
                && Tasks.ended(job) == 0;
    }

    private Job awaitEnd() {
        Job job;
        do {
            job = retry.call(() -> client.waitForEnd(id, BerthClient.LONGEST_WAIT));
        } while (!JobStates.hasEnded(job.getState()));
        return job;
    }

    private int conclude(Job job) {
        showNotes(job);
        if (interruptions.wasInterrupted()) {
            return Signal.INT.exitCode();
        }
        if (job.getState() == JobState.COMPLETED) {
            return BerthCommand.OK;
        }
        if (Tasks.isArray(job)) {
            terminal.say(JobText.summary(job));
            return BerthCommand.FAILED;
        }
        if (!speaksForItself(job)) {
            terminal.say(JobText.summary(job));
        }
        if (job.hasSignal()) {
            return Signal.exitCode(job.getSignal());
        }
        // Unix keeps only the low byte of a code from Windows, and must not read 256 as success.
        return (job.getExitCode() & 0xff) == 0 ? BerthCommand.FAILED : job.getExitCode();
    }

    /** A program that chose to fail has had its say. One that was stopped or never ran has not, nor has a gang said which rank it was. */
    private static boolean speaksForItself(Job job) {
        int code = job.getExitCode();
        return job.getState() == JobState.FAILED
                && job.getNodes() == 0
                && code != 0
                && code != CANNOT_EXECUTE
                && code != NOT_FOUND
                && !job.getTimedOut()
                && !job.getOutOfMemory();
    }

    private void showNotes(Job job) {
        for (Attempt attempt : job.getAttemptsList()) {
            if (!attempt.getNote().isEmpty() && notesShown.add(attempt.getNote())) {
                terminal.say(attempt.getNote());
            }
        }
    }
}
