package io.berth.runner.accounts;

import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.link.Connection;
import io.berth.runner.link.Revision;
import io.berth.runner.linux.KnownProcess;
import io.berth.runner.os.Starts;
import io.berth.runner.os.Uptime;
import io.berth.runner.wire.ProcessSpec;
import io.berth.runner.wire.Report;
import io.berth.runner.wire.Request;
import io.berth.runner.wire.Stop;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Root's handle on the supervisor of one other account. It keeps a link only while there is something to do. Its user
 * can kill, freeze or imitate that supervisor, so it is heard only about the attempts that root gave it. Callers hold
 * the accounts' lock, under which nothing waits for the user.
 */
final class UserSupervisor implements UserLink.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(UserSupervisor.class);

    /** One failure is what meeting a supervisor on its way out looks like. */
    private static final int FAILURES_TO_GIVE_UP = 3;

    private final String name;
    private final AccountsDirectory directory;
    private final WatchTimes times;
    private final Object lock;
    private final Consumer<AttemptStatus> news;
    private final UserLauncher launcher;
    private final UserLedger ledger;
    private final UserCgroup cgroup;
    private final UserWatch watch;
    private final UserCalls calls = new UserCalls();
    private final Set<AttemptId> greeting = new HashSet<>();
    private @Nullable UserLink link;

    /** Set once the greeting is complete. */
    private @Nullable Connection connection;

    private boolean outdated;
    private volatile boolean mayHaveLogs = true;
    private int failures;
    private long wantedUntil;

    UserSupervisor(
            String name,
            AccountsDirectory directory,
            AccountLookup lookup,
            WatchTimes times,
            boolean cgroups,
            Object lock,
            Consumer<AttemptStatus> news)
            throws IOException {
        this.name = name;
        this.directory = directory;
        this.times = times;
        this.lock = lock;
        this.news = news;
        this.launcher = new UserLauncher(name, directory, lookup);
        this.ledger = new UserLedger(directory.recordsOf(name));
        this.cgroup = new UserCgroup(name, directory, cgroups);
        this.watch = new UserWatch(new Watched(), new Intervention(directory, name, cgroup), times, lock);
    }

    String name() {
        return name;
    }

    List<AttemptStatus> statuses() {
        return ledger.statuses();
    }

    void reconnectIfBusy() {
        if (!ledger.running().isEmpty()) {
            want();
        }
    }

    boolean awaitsGreeting() {
        return link != null && connection == null;
    }

    void launch(ProcessSpec spec, Account account) {
        UserAttempt attempt = UserAttempt.of(
                UserSpecs.of(spec, account, directory.ofUser(name))
                        .setMark(UUID.randomUUID().toString())
                        .build(),
                Uptime.millis());
        try {
            ledger.add(attempt);
        } catch (IOException e) {
            end(attempt, Exits.withoutStatus(Exit.Kind.NOT_STARTED, "cannot record the launch: " + e.getMessage()));
            return;
        }
        mayHaveLogs = true;
        want();
        if (connection != null) {
            sendOrRefuse(attempt, connection);
        }
    }

    void repeatStatus(AttemptId id) {
        ledger.find(id)
                .map(UserAttempt::status)
                .filter(status -> status.hasExit() || status.getPid() != 0)
                .ifPresent(news);
    }

    void stop(AttemptId id, StopCause cause) {
        running(id).ifPresent(attempt -> {
            attempt.requestStop(cause, Uptime.millis());
            if (attempt.cannotHaveStarted()) {
                end(attempt, Starts.STOPPED_FIRST);
            } else {
                onWishChanged(attempt);
            }
        });
    }

    void setWalltime(AttemptId id, long walltimeMs) {
        running(id).ifPresent(attempt -> {
            attempt.setWalltime(walltimeMs);
            onWishChanged(attempt);
        });
    }

    /** Returns false if the attempt is still running. */
    boolean forget(AttemptId id) {
        if (running(id).isPresent()) {
            return false;
        }
        ledger.forget(id);
        if (connection != null) {
            connection.send(Request.newBuilder().setForget(id).build());
        }
        return true;
    }

    /** The answer comes on any thread, which may hold the lock. */
    CompletableFuture<Report> call(LongFunction<Request.Builder> request, Duration timeout) {
        CompletableFuture<Report> answer = calls.add(request, timeout);
        connect();
        sendCalls();
        return answer;
    }

    /** Keeps the supervisor for a while, as one job or one look at a log is likely to be followed by another. */
    void want() {
        wantedUntil = Uptime.millis() + times.idle().toMillis();
        connect();
    }

    boolean mayHaveLogs() {
        return mayHaveLogs;
    }

    /** Any thread may call it. */
    void setMayHaveLogs(boolean may) {
        mayHaveLogs = may;
    }

    void disconnect() {
        // First, for a supervisor that has begun to exit cannot be moved.
        if (ledger.running().isEmpty()) {
            cgroup.onIdle();
        }
        if (link != null) {
            link.closeWhenSent();
        }
        link = null;
        onConnectionLost();
        calls.failAll("the node is stopping");
    }

    @Override
    public boolean onReport(UserLink from, Connection over, Report report) {
        synchronized (lock) {
            if (!from.equals(link)) {
                return false;
            }
            boolean isNews = switch (report.getKindCase()) {
                case KNOWN -> onKnown(over, report.getKnown());
                case READY -> onReady(over, report);
                case CHANGED -> onStatus(report.getChanged());
                case ANSWER -> calls.onAnswer(report.getAnswer().getCall(), report);
                case LOGS -> calls.onAnswer(report.getLogs().getCall(), report);
                case ALIVE, ENFORCEMENT, KIND_NOT_SET -> false;
            };
            if (isNews || report.hasAlive()) {
                watch.onSignOfLife();
            }
            sendCalls();
            return isNews;
        }
    }

    @Override
    public void onBroken(UserLink from, String why) {
        synchronized (lock) {
            if (from.equals(link)) {
                onConnectionLost();
                if (++failures >= FAILURES_TO_GIVE_UP) {
                    giveUpWaiting(why);
                }
            }
        }
    }

    private boolean onKnown(Connection over, AttemptStatus reported) {
        AttemptId id = reported.getId();
        if (ledger.find(id).isPresent()) {
            boolean first = connection == null && greeting.add(id);
            return onStatus(reported) || first;
        }
        // Root has no grant for it: a forget was lost, or root gave it up while the supervisor was away.
        Request.Builder request = reported.hasExit()
                ? Request.newBuilder().setForget(plain(id))
                : Request.newBuilder()
                        .setStop(Stop.newBuilder().setId(plain(id)).setCause(StopCause.STOP_CANCELLED));
        over.send(request.build());
        return false;
    }

    private boolean onReady(Connection over, Report ready) {
        if (connection != null) {
            return false;
        }
        connection = over;
        outdated = Revision.isOutdated(ready);
        failures = 0;
        cgroup.onConnected(over, launcher.process());
        for (UserAttempt attempt : ledger.running()) {
            attempt.onGreeting(greeting.contains(attempt.id()));
            sendOrRefuse(attempt, over);
        }
        lock.notifyAll();
        return true;
    }

    private boolean onStatus(AttemptStatus reported) {
        Optional<UserAttempt> changed =
                ledger.find(reported.getId()).filter(attempt -> attempt.onReport(reported, Uptime.millis()));
        changed.ifPresent(attempt -> {
            ledger.onChanged(attempt);
            want();
            news.accept(attempt.status());
        });
        return changed.isPresent();
    }

    private void sendOrRefuse(UserAttempt attempt, Connection over) {
        attempt.objectionToOutdated()
                .filter(objection -> outdated)
                .ifPresentOrElse(objection -> end(attempt, objection), () -> attempt.sendWishes(over));
    }

    private void onWishChanged(UserAttempt attempt) {
        ledger.onChanged(attempt);
        if (connection != null) {
            attempt.sendWishes(connection);
        }
    }

    private void onConnectionLost() {
        connection = null;
        outdated = false;
        greeting.clear();
        calls.onDisconnected();
    }

    /** What may be running keeps its grant. */
    private void giveUpWaiting(String why) {
        String detail = "the supervisor for the account " + name + " cannot be reached: " + why;
        if (failures == FAILURES_TO_GIVE_UP) {
            LOG.warn("Jobs cannot start, because {}", detail);
        }
        calls.failAll(detail);
        wantedUntil = 0;
        ledger.running().stream()
                .filter(UserAttempt::cannotHaveStarted)
                .forEach(attempt -> end(attempt, Exits.unsuitable(detail)));
    }

    private void connect() {
        if (link == null) {
            failures = 0;
            cgroup.onWanted();
            watch.onSignOfLife();
            startLink();
        }
        watch.begin();
    }

    private void startLink() {
        link = new UserLink(launcher, this);
        link.start();
    }

    private void end(UserAttempt attempt, Exit exit) {
        attempt.end(exit);
        news.accept(attempt.status());
    }

    private void sendCalls() {
        if (connection != null) {
            calls.sendDue(connection);
        }
    }

    private Optional<UserAttempt> running(AttemptId id) {
        return ledger.find(id).filter(attempt -> !attempt.hasEnded());
    }

    /** Without unknown fields, of which a peer that never reads could make root hold any amount. */
    private static AttemptId plain(AttemptId id) {
        return Ids.attempt(id.getJob(), id.getIndex(), id.getNumber());
    }

    private final class Watched implements UserWatch.Subject {
        @Override
        public boolean keepUp() {
            if (link == null) {
                return false;
            }
            ledger.catchUp();
            cgroup.weigh(ledger.running());
            calls.dropTimedOut();
            sendCalls();
            if (ledger.running().isEmpty() && calls.isEmpty() && (outdated || Uptime.millis() >= wantedUntil)) {
                disconnect();
            }
            return link != null;
        }

        @Override
        public List<UserAttempt> running() {
            return ledger.running();
        }

        @Override
        public void resume() {
            launcher.process().ifPresent(KnownProcess::resume);
        }

        @Override
        public void replace(long silentMillis) {
            LOG.warn(
                    "The supervisor for the account {} has been silent for {} ms, and is replaced", name, silentMillis);
            launcher.process().ifPresent(KnownProcess::kill);
            Objects.requireNonNull(link).abort();
            onConnectionLost();
            startLink();
        }

        @Override
        public void giveUp() {
            giveUpWaiting("it does not answer; see " + directory.ofUser(name));
        }

        @Override
        public void onGone(AttemptId id) {
            UserSupervisor.this
                    .running(id)
                    .filter(attempt -> link != null)
                    .ifPresent(attempt -> end(attempt, attempt.unwitnessedExit(Uptime.millis())));
        }
    }
}
