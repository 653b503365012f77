package io.berth.runner;

import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.link.Connection;
import io.berth.runner.link.Revision;
import io.berth.runner.logs.LogFiles;
import io.berth.runner.os.DaemonThreads;
import io.berth.runner.wire.Enforce;
import io.berth.runner.wire.HereAnswer;
import io.berth.runner.wire.HereCall;
import io.berth.runner.wire.ProcessSpec;
import io.berth.runner.wire.Report;
import io.berth.runner.wire.Request;
import io.berth.runner.wire.SetWalltime;
import io.berth.runner.wire.Stop;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The daemon's end of the link. Its own thread connects, reads the reports and calls the listener. */
final class SupervisorClient implements Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(SupervisorClient.class);
    private static final long MIN_BACKOFF_MILLIS = 10;
    private static final long MAX_BACKOFF_MILLIS = 2000;
    private static final int GREETING_SECONDS = 60;

    private final Launcher launcher;
    private final LogFiles logs;
    private final boolean cgroups;
    private final Listener listener;
    private final PendingCalls calls = new PendingCalls();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable Connection connection;
    private volatile boolean outdated;

    /** Kept only while the supervisor is outdated. */
    private final Set<AttemptId> unfinished = ConcurrentHashMap.newKeySet();

    /** One that would not go, as when its disk is full, is used until another job has ended. */
    private boolean justDismissed;

    /** Why the last try failed, or null if it reached a supervisor. */
    private @Nullable String lastFailure;

    private boolean failureReported;

    private SupervisorClient(Launcher launcher, LogFiles logs, boolean cgroups, Listener listener) {
        this.launcher = launcher;
        this.logs = logs;
        this.cgroups = cgroups;
        this.listener = listener;
    }

    static Supervisor start(Launcher launcher, LogFiles logs, boolean cgroups, Listener listener) {
        SupervisorClient client = new SupervisorClient(launcher, logs, cgroups, listener);
        DaemonThreads.named("supervisor-link", client::stayConnected).start();
        return client;
    }

    @Override
    public void launch(ProcessSpec spec) {
        Request request = Request.newBuilder().setLaunch(spec).build();
        if (request.getSerializedSize() > Connection.MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException(
                    "A launch may have " + Connection.MAX_MESSAGE_BYTES + " bytes, got " + request.getSerializedSize());
        }
        if (outdated) {
            unfinished.add(spec.getId());
        }
        send(request);
    }

    @Override
    public boolean isOutdated() {
        return outdated;
    }

    @Override
    public void stop(AttemptId id, StopCause cause) {
        if (cause == StopCause.NOT_STOPPED) {
            throw new IllegalArgumentException("Stopping " + Ids.format(id) + " needs a cause");
        }
        send(Request.newBuilder()
                .setStop(Stop.newBuilder().setId(id).setCause(cause))
                .build());
    }

    @Override
    public void setWalltime(AttemptId id, long walltimeMs) {
        send(Request.newBuilder()
                .setSetWalltime(SetWalltime.newBuilder().setId(id).setWalltimeMs(walltimeMs))
                .build());
    }

    @Override
    public CompletionStage<HereAnswer> claim(AttemptId id) {
        return call(call -> Request.newBuilder().setClaim(call.setId(id)));
    }

    @Override
    public CompletionStage<HereAnswer> finish(AttemptId id, Exit exit) {
        return call(call -> Request.newBuilder().setFinish(call.setId(id).setExit(exit)));
    }

    @Override
    public void forget(AttemptId id) {
        send(Request.newBuilder().setForget(id).build());
    }

    @Override
    public void close() {
        closed.countDown();
        Connection current = connection;
        if (current != null) {
            current.closeWhenSent();
        }
    }

    private CompletionStage<HereAnswer> call(Function<HereCall.Builder, Request.Builder> request) {
        if (connection == null) {
            return CompletableFuture.failedFuture(new IOException("the supervisor is not connected"));
        }
        return calls.begin(number ->
                send(request.apply(HereCall.newBuilder().setCall(number)).build()));
    }

    private void send(Request request) {
        Connection current = connection;
        if (current != null) {
            current.send(request);
        }
    }

    private boolean isOpen() {
        return closed.getCount() > 0;
    }

    private void stayConnected() {
        long backoffMillis = 0;
        try {
            while (!closed.await(backoffMillis, TimeUnit.MILLISECONDS)) {
                long began = System.nanoTime();
                justDismissed = connectOnce();
                if (justDismissed) {
                    launcher.awaitExit();
                }
                // Only a link that lasted resets it, or a supervisor that dies young would be started in a tight loop.
                boolean lasted = System.nanoTime() - began > TimeUnit.MILLISECONDS.toNanos(MAX_BACKOFF_MILLIS);
                backoffMillis =
                        lasted ? 0 : Math.min(Math.max(2 * backoffMillis, MIN_BACKOFF_MILLIS), MAX_BACKOFF_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether it left an outdated supervisor, which then exits. The next greeting repeats every result. */
    private boolean connectOnce() throws InterruptedException {
        try (Connection opened = Connection.over(
                launcher.connect(),
                task -> DaemonThreads.named("supervisor-writer", task).start())) {
            List<AttemptStatus> all = receiveGreeting(opened);
            unfinished.clear();
            all.stream()
                    .filter(status -> outdated && !status.hasExit())
                    .forEach(status -> unfinished.add(status.getId()));
            if (!justDismissed && dismissIfIdle()) {
                return true;
            }
            opened.send(Request.newBuilder()
                    .setEnforce(Enforce.newBuilder().setCgroups(cgroups))
                    .build());
            connection = opened;
            lastFailure = null;
            if (!isOpen()) {
                return false;
            }
            tell(() -> listener.onConnected(all));
            while (true) {
                Report report = opened.receive(Report.parser());
                if (report.hasChanged() && isOpen()) {
                    AttemptStatus status = withLogs(report.getChanged());
                    // First, or the news would bring it its next job.
                    boolean dismissed = status.hasExit() && unfinished.remove(status.getId()) && dismissIfIdle();
                    tell(() -> listener.onStatus(status));
                    if (dismissed) {
                        return true;
                    }
                } else if (report.hasAnswer()) {
                    calls.onAnswer(report.getAnswer());
                } else if (report.hasEnforcement()) {
                    tell(() -> listener.onEnforcement(report.getEnforcement()));
                }
            }
        } catch (EOFException e) {
            onFailure("the supervisor closed the connection");
        } catch (IOException e) {
            onFailure(Objects.requireNonNullElse(e.getMessage(), "the link to the supervisor broke"));
        }
        return false;
    }

    private boolean dismissIfIdle() {
        if (!outdated || !unfinished.isEmpty()) {
            return false;
        }
        LOG.info("The supervisor is of an earlier release and has no job left, so it is replaced");
        connection = null;
        calls.failAll("the supervisor is being replaced");
        return true;
    }

    private List<AttemptStatus> receiveGreeting(Connection opened) throws IOException {
        CompletableFuture<Boolean> greeted = new CompletableFuture<>();
        var unused = greeted.completeOnTimeout(false, GREETING_SECONDS, TimeUnit.SECONDS)
                .thenAccept(inTime -> {
                    if (!inTime) {
                        opened.close();
                    }
                });
        List<AttemptStatus> all = new ArrayList<>();
        try {
            Report next = opened.receive(Report.parser());
            while (!next.getReady()) {
                all.add(next.getKnown());
                next = opened.receive(Report.parser());
            }
            outdated = Revision.isOutdated(next);
        } catch (IOException e) {
            throw greeted.isDone()
                    ? new IOException("the supervisor did not answer within " + GREETING_SECONDS + " s", e)
                    : e;
        } finally {
            greeted.complete(true);
        }
        return all.stream().map(this::withLogs).toList();
    }

    /** A try that fails once is not reported: it is what meeting a supervisor on its way out looks like. */
    private void onFailure(String why) {
        boolean wasConnected = connection != null;
        boolean repeated = why.equals(lastFailure);
        connection = null;
        lastFailure = why;
        calls.failAll(why);
        if (wasConnected || (repeated && !failureReported)) {
            tell(() -> listener.onDisconnected(why));
        }
        failureReported = wasConnected || repeated;
    }

    private AttemptStatus withLogs(AttemptStatus status) {
        if (!status.hasExit()) {
            return status;
        }
        AttemptId id = status.getId();
        AttemptStatus.Builder complete = status.toBuilder();
        try {
            logs.onEnded(complete);
        } catch (IOException e) {
            LOG.warn("Cannot read the logs of attempt {}: {}", Ids.format(id), e.toString());
        }
        return complete.build();
    }

    private void tell(Runnable call) {
        try {
            if (isOpen()) {
                call.run();
            }
        } catch (RuntimeException e) {
            LOG.error("The supervisor's listener failed", e);
        }
    }
}
