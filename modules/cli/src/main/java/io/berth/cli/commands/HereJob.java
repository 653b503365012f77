package io.berth.cli.commands;

import com.google.protobuf.ByteString;
import io.berth.api.BerthException;
import io.berth.api.v1.ClaimHereResponse;
import io.berth.api.v1.FinishHereRequest;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.SubmitRequest;
import io.berth.cli.caller.RawText;
import io.berth.cli.caller.Signal;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.Retry;
import io.berth.cli.here.Child;
import io.berth.cli.here.Program;
import io.berth.cli.here.StartFailure;
import io.berth.cli.output.JobText;
import io.berth.cli.output.Terminal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * {@code run --here}: the node reserves, and this process runs the command as its own child. The node watches this
 * process, so the reservation ends however it does. The main thread runs the job, and each signal has a thread of its
 * own; this object's lock keeps a command from starting once a signal has given it up.
 */
final class HereJob {
    private static final Duration TIME_TO_RECORD = Duration.ofSeconds(2);
    private static final int SECONDS_TO_LEARN_ID = 5;

    private final BerthClient client;
    private final Terminal terminal;
    private final CompletableFuture<String> jobId = new CompletableFuture<>();
    private @Nullable Child child;
    private volatile boolean reportStalled;

    HereJob(BerthClient client, Terminal terminal) {
        this.client = client;
        this.terminal = terminal;
    }

    /** Returns the code for {@code run} to exit with. */
    int run(SubmitRequest request, String directory) {
        Child.ignoreQuitKey();
        for (Signal signal : Signal.values()) {
            signal.handle(() -> onSignal(signal));
        }
        String id = Submissions.submit(client, request, terminal).getId();
        jobId.complete(id);

        Retry retry = Retry.forClaiming(terminal::say);
        Job job = AttachedJob.awaitStart(id, client, retry, terminal);
        if (job.getState() != JobState.RUNNING) {
            return neverRan(JobText.summary(job));
        }
        ClaimHereResponse claim;
        try {
            claim = retry.call(() -> client.claimHere(id));
        } catch (BerthException refusal) {
            return neverRan(refusal.getMessage());
        }
        List<ByteString> argv = request.getRawShell() ? Program.shellArgv(claim.getArgv(0)) : claim.getArgvList();
        return execute(id, new Program(argv, claim.getEnvironmentList(), RawText.encode(directory)));
    }

    /** Takes the lock so that, if a signal was the cause, the process ends with that signal's code. */
    private synchronized int neverRan(String why) {
        terminal.say(why);
        return BerthCommand.FAILED;
    }

    private int execute(String id, Program program) {
        FinishHereRequest.Builder report = FinishHereRequest.newBuilder().setId(id);
        Child.Status status;
        try {
            status = start(program).await();
        } catch (StartFailure failure) {
            terminal.say("job " + id + " could not start: " + failure.getMessage());
            finish(report.setStartFailure(String.valueOf(failure.getMessage())).build());
            return BerthCommand.FAILED;
        }
        boolean signalled = status.signal() != 0;
        finish((signalled ? report.setSignal(status.signal()) : report.setExitCode(status.exitCode())).build());
        return signalled ? Signal.exitCode(status.signal()) : status.exitCode();
    }

    private synchronized Child start(Program program) throws StartFailure {
        child = Child.start(program);
        return child;
    }

    /** The command's own status matters more to the caller than a failure to record it. */
    private void finish(FinishHereRequest report) {
        Retry retry = Retry.forReporting(outage -> {
            reportStalled = true;
            terminal.say(outage);
        });
        try {
            retry.run(() -> client.finishHere(report));
            Job job = client.waitForEnd(report.getId(), TIME_TO_RECORD);
            if (job.getState() == JobState.CANCELLED || job.getTimedOut() || job.getOutOfMemory()) {
                terminal.say(JobText.summary(job));
            }
        } catch (BerthException refusal) {
            terminal.say(refusal.getMessage());
        }
    }

    private synchronized void onSignal(Signal signal) {
        if (reportStalled) {
            System.exit(signal.exitCode());
        } else if (child == null) {
            giveUp(signal);
        } else if (signal != Signal.INT && child.isRunning() && !cancel(jobId.join())) {
            // The node would have stopped the command.
            child.terminate();
        }
    }

    private void giveUp(Signal signal) {
        String id = jobId.copy()
                .completeOnTimeout("", SECONDS_TO_LEARN_ID, TimeUnit.SECONDS)
                .join();
        boolean cancelled = !id.isEmpty() && cancel(id);
        terminal.say(
                cancelled ? "job " + id + " was cancelled before its command started" : "the command will not run");
        System.exit(signal.exitCode());
    }

    private boolean cancel(String id) {
        try {
            client.cancelJobOnce(id);
            return true;
        } catch (BerthException refusal) {
            terminal.say("cannot cancel job " + id + ": " + refusal.getMessage());
            return false;
        }
    }
}
