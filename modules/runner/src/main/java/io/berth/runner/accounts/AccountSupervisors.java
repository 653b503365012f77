package io.berth.runner.accounts;

import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Enforcement;
import io.berth.runner.Supervisor;
import io.berth.runner.link.Revision;
import io.berth.runner.linux.Linux;
import io.berth.runner.os.Starts;
import io.berth.runner.os.Uptime;
import io.berth.runner.wire.HereAnswer;
import io.berth.runner.wire.HereCall;
import io.berth.runner.wire.ProcessSpec;
import io.berth.runner.wire.Report;
import io.berth.runner.wire.Request;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All of a node's supervisors as one. Each launch goes to that of the account that may run it, or is refused. Only the
 * daemon's own supervisor can be "disconnected": trouble with a user's holds up that user's attempts alone.
 */
public final class AccountSupervisors implements Supervisor {
    private static final Logger LOG = LoggerFactory.getLogger(AccountSupervisors.class);
    private static final Duration ANSWER_TIME = Duration.ofSeconds(10);

    /** So that what ended while the daemon was away is usually in its first report. */
    private static final long FIRST_GREETINGS_MILLIS = 3000;

    private final Object lock = new Object();
    private final NodeAccount node;
    private final Listener listener;
    private final Users users;
    private final Supervisor own;
    private final Map<AttemptId, UserSupervisor> byAttempt = new HashMap<>();
    private final Map<AttemptId, ProcessSpec> awaitingAccount = new LinkedHashMap<>();
    private final Map<AttemptId, AttemptStatus> refused = new LinkedHashMap<>();

    /** The daemon's own supervisor answers for an attempt that nobody knows, so a late launch must not start it. */
    private final Set<AttemptId> stoppedByOwn = new HashSet<>();

    private boolean closed;

    AccountSupervisors(
            NodeAccount node,
            Path home,
            AccountLookup lookup,
            WatchTimes times,
            boolean cgroups,
            Function<Listener, Supervisor> connectOwn,
            Listener listener)
            throws IOException {
        this.node = node;
        this.listener = listener;
        this.users = new Users(home, lookup, times, cgroups, lock, this::report);
        synchronized (lock) {
            if (node.root()) {
                users.recover();
            }
            users.all().forEach(user -> user.statuses().forEach(status -> byAttempt.put(status.getId(), user)));
            this.own = connectOwn.apply(new OwnEvents());
        }
    }

    /**
     * Reads root's records, if there are any, and starts connecting.
     *
     * @param cgroups whether other accounts are given cgroups for their attempts
     * @param connectOwn gives the supervisor of the daemon's own account
     */
    public static AccountSupervisors connect(
            NodeAccount node, Path home, boolean cgroups, Function<Listener, Supervisor> connectOwn, Listener listener)
            throws IOException {
        return new AccountSupervisors(
                node, home, AccountLookup.SYSTEM, WatchTimes.USUAL, cgroups, connectOwn, listener);
    }

    /** Of the jobs that the node in that home has run as other accounts, or 0. It blocks. */
    public static long highestJobId(Path home) throws IOException {
        boolean changesAccounts = NodeAccount.canChangeAccounts() && Linux.uid() == 0;
        return changesAccounts ? Users.highestJobId(home) : 0;
    }

    /** Where the other accounts' files are, if this home has run a job of one. */
    public static Optional<Path> directoryOf(Path home) throws IOException {
        return AccountsDirectory.find(home).map(AccountsDirectory::path);
    }

    /** For a home that will never be used again. The accounts' own files stay. */
    public static void removeProgramCopy(Path home) throws IOException {
        Optional<AccountsDirectory> directory = AccountsDirectory.find(home);
        if (directory.isPresent()) {
            ProgramCopy.deleteTree(directory.get().program());
        }
    }

    @Override
    public void launch(ProcessSpec spec) {
        AttemptId id = spec.getId();
        String owner = spec.getOwner().getAccount();
        Optional<Exit> objection = node.objection(spec)
                .or(() -> node.runsJobsOf(owner) && own.isOutdated() ? Revision.objectionTo(spec) : Optional.empty());
        if (objection.isEmpty() && node.runsJobsOf(owner)) {
            own.launch(spec.toBuilder().clearOwner().build());
            return;
        }
        synchronized (lock) {
            UserSupervisor user = byAttempt.get(id);
            AttemptStatus refusal = refused.get(id);
            if (user != null) {
                user.repeatStatus(id);
            } else if (refusal != null) {
                report(refusal);
            } else if (stoppedByOwn.contains(id)) {
                own.stop(id, StopCause.STOP_CANCELLED);
            } else if (objection.isPresent()) {
                refuse(id, objection.get());
            } else if (awaitingAccount.putIfAbsent(id, spec) == null) {
                users.prepare(owner, ready -> onAccountReady(id, ready), why -> onNoAccount(id, why));
            }
        }
    }

    @Override
    public void stop(AttemptId id, StopCause cause) {
        if (cause == StopCause.NOT_STOPPED) {
            throw new IllegalArgumentException("Stopping " + Ids.format(id) + " needs a cause");
        }
        synchronized (lock) {
            UserSupervisor user = byAttempt.get(id);
            if (user != null) {
                user.stop(id, cause);
            } else if (awaitingAccount.remove(id) != null) {
                refuse(id, Starts.STOPPED_FIRST.toBuilder().setStopCause(cause).build());
            } else if (!refused.containsKey(id)) {
                stoppedByOwn.add(id);
                own.stop(id, cause);
            }
        }
    }

    @Override
    public void setWalltime(AttemptId id, long walltimeMs) {
        synchronized (lock) {
            UserSupervisor user = byAttempt.get(id);
            ProcessSpec waiting = awaitingAccount.get(id);
            if (user != null) {
                user.setWalltime(id, walltimeMs);
            } else if (waiting != null) {
                awaitingAccount.put(
                        id, waiting.toBuilder().setWalltimeMs(walltimeMs).build());
            } else {
                own.setWalltime(id, walltimeMs);
            }
        }
    }

    @Override
    public CompletionStage<HereAnswer> claim(AttemptId id) {
        return ask(id, call -> Request.newBuilder().setClaim(call), () -> own.claim(id));
    }

    @Override
    public CompletionStage<HereAnswer> finish(AttemptId id, Exit exit) {
        return ask(id, call -> Request.newBuilder().setFinish(call.setExit(exit)), () -> own.finish(id, exit));
    }

    @Override
    public void forget(AttemptId id) {
        synchronized (lock) {
            UserSupervisor user = byAttempt.get(id);
            if (user != null) {
                if (user.forget(id)) {
                    byAttempt.remove(id);
                }
            } else if (refused.remove(id) == null) {
                stoppedByOwn.remove(id);
                own.forget(id);
            }
        }
    }

    /** Empty if that owner's logs are the daemon's own, for it to read. Otherwise the owner's supervisor reads them. */
    public Optional<CompletionStage<LogRead>> readLog(ReadLog request) {
        if (node.runsJobsOf(request.getOwner())) {
            return Optional.empty();
        }
        synchronized (lock) {
            return users.find(request.getOwner()).filter(user -> !closed).map(user -> UserLogs.read(user, request));
        }
    }

    /** Has each other account delete its old logs, one after another, so that few supervisors run for it at once. */
    public CompletionStage<?> expireLogs(Instant before) {
        CompletionStage<?> sweep = CompletableFuture.completedFuture(null);
        synchronized (lock) {
            for (UserSupervisor user : users.all()) {
                sweep = sweep.thenComposeAsync(previous -> {
                    synchronized (lock) {
                        return closed ? CompletableFuture.<Void>completedFuture(null) : UserLogs.expire(user, before);
                    }
                });
            }
        }
        return sweep;
    }

    @Override
    public void close() {
        synchronized (lock) {
            closed = true;
            awaitingAccount.clear();
            users.all().forEach(UserSupervisor::disconnect);
            own.close();
        }
    }

    private void onAccountReady(AttemptId id, Users.Ready ready) {
        ProcessSpec spec = awaitingAccount.remove(id);
        if (spec == null) {
            return;
        }
        if (ready.account().uid() == 0 && !spec.getOwner().getAdmin()) {
            refuse(id, NodeAccount.rootIsForAdmins(ready.account().name()));
        } else {
            byAttempt.put(id, ready.supervisor());
            ready.supervisor().launch(spec, ready.account());
        }
    }

    private void onNoAccount(AttemptId id, String why) {
        if (awaitingAccount.remove(id) != null) {
            refuse(id, Exits.unsuitable(why));
        }
    }

    private CompletionStage<HereAnswer> ask(
            AttemptId id,
            Function<HereCall.Builder, Request.Builder> request,
            Supplier<CompletionStage<HereAnswer>> askOwn) {
        synchronized (lock) {
            UserSupervisor user = byAttempt.get(id);
            AttemptStatus refusal = refused.get(id);
            if (refusal != null) {
                return CompletableFuture.completedFuture(HereAnswer.newBuilder()
                        .setRefusal("has ended: " + refusal.getExit().getDetail())
                        .build());
            }
            if (user == null || closed) {
                return askOwn.get();
            }
            return user.call(
                            number -> request.apply(
                                    HereCall.newBuilder().setCall(number).setId(id)),
                            ANSWER_TIME)
                    .thenApply(Report::getAnswer);
        }
    }

    private void refuse(AttemptId id, Exit exit) {
        AttemptStatus status = AttemptStatus.newBuilder()
                .setId(id)
                .setExit(exit)
                .setEndTime(System.currentTimeMillis())
                .build();
        refused.put(id, status);
        report(status);
    }

    private void report(AttemptStatus status) {
        tell(() -> listener.onStatus(status));
    }

    private void tell(Runnable event) {
        synchronized (lock) {
            try {
                if (!closed) {
                    event.run();
                }
            } catch (RuntimeException e) {
                LOG.error("The supervisors' listener failed", e);
            }
        }
    }

    private final class OwnEvents implements Listener {
        private final long greetingsDue = Uptime.millis() + FIRST_GREETINGS_MILLIS;

        @Override
        public void onConnected(List<AttemptStatus> owns) {
            synchronized (lock) {
                awaitGreetings();
                List<AttemptStatus> all = new ArrayList<>(owns);
                users.all().forEach(user -> all.addAll(user.statuses()));
                awaitingAccount.forEach((id, spec) -> all.add(AttemptStatus.newBuilder()
                        .setId(id)
                        .setGrant(spec.getGrant())
                        .build()));
                all.addAll(refused.values());
                tell(() -> listener.onConnected(all));
            }
        }

        @Override
        public void onStatus(AttemptStatus status) {
            report(status);
        }

        @Override
        public void onDisconnected(String why) {
            tell(() -> listener.onDisconnected(why));
        }

        @Override
        public void onEnforcement(Enforcement enforcement) {
            tell(() -> listener.onEnforcement(enforcement));
        }

        private void awaitGreetings() {
            try {
                long left = greetingsDue - Uptime.millis();
                while (left > 0 && users.all().stream().anyMatch(UserSupervisor::awaitsGreeting)) {
                    lock.wait(left);
                    left = greetingsDue - Uptime.millis();
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
