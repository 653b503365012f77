package io.berth.cli.commands;

import io.berth.api.BerthException;
import io.berth.cli.caller.Signal;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.Retry;
import io.berth.cli.output.Terminal;
import io.berth.config.Patience;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * What signals mean to {@code run}. The first Ctrl-C cancels the job, as soon as there is one; a second, a hang-up or a
 * TERM ends this process alone. Each signal has a thread of its own, so it acts even while the output is blocked.
 */
final class Interruptions {
    private final BerthClient client;
    private final Terminal terminal;
    private final CompletableFuture<String> jobId = new CompletableFuture<>();
    private final AtomicBoolean interrupted = new AtomicBoolean();
    private volatile boolean cancelAccepted;

    private Interruptions(BerthClient client, Terminal terminal) {
        this.client = client;
        this.terminal = terminal;
    }

    static Interruptions install(BerthClient client, Terminal terminal) {
        Interruptions interruptions = new Interruptions(client, terminal);
        Signal.INT.handle(interruptions::interrupt);
        Signal.HUP.handle(() -> interruptions.leave(Signal.HUP.exitCode()));
        Signal.TERM.handle(() -> interruptions.leave(Signal.TERM.exitCode()));
        return interruptions;
    }

    void submitted(String id) {
        jobId.complete(id);
    }

    boolean wasInterrupted() {
        return interrupted.get();
    }

    /** What becomes of the job once this process is gone. */
    String farewell() {
        if (!jobId.isDone()) {
            return "the job may or may not have been submitted; look for it with `berth jobs`";
        }
        String id = jobId.join();
        return cancelAccepted
                ? "job " + id + " is being cancelled"
                : "job " + id + " keeps running; follow it with `berth logs -f " + id
                        + "` or end it with `berth cancel " + id + "`";
    }

    private void interrupt() {
        if (interrupted.getAndSet(true)) {
            leave(Signal.INT.exitCode());
        }
        terminal.say("cancelling the job; press Ctrl-C again to leave at once");
        // A submission in flight ends within its own bound, and the process with it if it fails.
        String id = jobId.join();
        try {
            Retry.forWatching(Patience.endless(), quietly -> {}, "berth cancel " + id)
                    .run(() -> client.cancelJobOnce(id));
            cancelAccepted = true;
        } catch (BerthException refusal) {
            terminal.say(refusal.getMessage());
            leave(BerthCommand.FAILED);
        }
    }

    private void leave(int exitCode) {
        terminal.say(farewell());
        System.exit(exitCode);
    }
}
