package io.berth.runner.accounts;

import io.berth.runner.link.Connection;
import io.berth.runner.os.DaemonThreads;
import io.berth.runner.os.Uptime;
import io.berth.runner.wire.Report;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A thread that stays connected to a user's supervisor. A peer that floods it is read slowly, and so only waits. */
final class UserLink {
    /** Room for the answer to a claim, which holds a command and an environment. */
    private static final int MAX_REPORT_BYTES = 2 << 20;

    private static final long PAUSE_AFTER_NOISE_MILLIS = 20;
    private static final long MIN_BACKOFF_MILLIS = 20;
    private static final long MAX_BACKOFF_MILLIS = 2000;

    private final UserLauncher launcher;
    private final Listener listener;
    private final Thread thread;
    private boolean closed;
    private @Nullable Connection connection;

    /** Called on the link's thread, also a little after it was closed. */
    interface Listener {
        /** Returns whether it told anything new. */
        boolean onReport(UserLink link, Connection connection, Report report);

        void onBroken(UserLink link, String why);
    }

    UserLink(UserLauncher launcher, Listener listener) {
        this.launcher = launcher;
        this.listener = listener;
        this.thread = DaemonThreads.named("user-link", this::stayConnected);
    }

    void start() {
        thread.start();
    }

    synchronized void closeWhenSent() {
        closed = true;
        if (connection == null) {
            thread.interrupt();
        } else {
            connection.closeWhenSent();
        }
    }

    /** For a peer that may never read again. */
    synchronized void abort() {
        closed = true;
        thread.interrupt();
    }

    private void stayConnected() {
        long backoffMillis = 0;
        try {
            while (setConnection(null)) {
                Thread.sleep(backoffMillis);
                long began = Uptime.millis();
                try {
                    receiveUntilBroken();
                } catch (IOException e) {
                    listener.onBroken(this, Objects.requireNonNullElse(e.getMessage(), "it closed the connection"));
                }
                boolean lasted = Uptime.millis() - began > MAX_BACKOFF_MILLIS;
                backoffMillis = Math.min(lasted ? 0 : 2 * backoffMillis, MAX_BACKOFF_MILLIS) + MIN_BACKOFF_MILLIS;
            }
        } catch (InterruptedException closing) {
            // That is how the thread is ended.
        }
    }

    private void receiveUntilBroken() throws IOException, InterruptedException {
        try (Connection opened = Connection.over(
                launcher.connect(),
                task -> DaemonThreads.named("user-writer", task).start())) {
            if (!setConnection(opened)) {
                return;
            }
            while (true) {
                if (!listener.onReport(this, opened, opened.receive(Report.parser(), MAX_REPORT_BYTES))) {
                    Thread.sleep(PAUSE_AFTER_NOISE_MILLIS);
                }
            }
        }
    }

    /** Returns whether the link is still wanted. */
    private synchronized boolean setConnection(@Nullable Connection opened) {
        connection = opened;
        return !closed;
    }
}
