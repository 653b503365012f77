package io.berth.verticles.worker.pilot;

import com.google.common.base.CharMatcher;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.berth.api.Exits;
import io.berth.api.Pilots;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Enforcement;
import io.berth.runner.Supervisor;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a pilot's supervisor and its worker, and holds back each end until two things are known: that the
 * logs are on the pool's node, and whether it was the pilot's own end that caused it. Until then the attempt counts as
 * running. It belongs to the pilot's context.
 */
final class ResultGate implements Supervisor.Listener {
    // A batch system signals a job's processes in no set order, so an attempt can end before the pilot has heard.
    private static final long DOUBT_AFTER_SUCCESS_MS = 100;
    private static final long DOUBT_AFTER_FAILURE_MS = 1000;
    private static final long DOUBT_AFTER_SIGNAL_MS = 3000;

    /** HUP, KILL and TERM. A shell reports them as 128 more. */
    private static final Set<Integer> ENDING_SIGNALS = Set.of(1, 9, 15);

    private final Vertx vertx;
    private final LogShipper logs;
    private final Set<AttemptId> held = new HashSet<>();

    /** A new supervisor tells of an end again, and the verdict must not change. */
    private final Cache<AttemptId, AttemptStatus> passed =
            CacheBuilder.newBuilder().maximumSize(2L * Pilots.TASKS).build();

    private Supervisor.@Nullable Listener worker;
    private String ending = "";
    private boolean signalled;

    ResultGate(Vertx vertx, LogShipper logs) {
        this.vertx = vertx;
        this.logs = logs;
    }

    Supervisor.Listener before(Supervisor.Listener listener) {
        worker = listener;
        return this;
    }

    /** @param fromOutside the jobs may have been signalled as well, so how they end says nothing about them */
    void onPilotEnding(String why, boolean fromOutside) {
        ending = ending.isEmpty() ? why : ending;
        signalled |= fromOutside;
    }

    /** Of the attempts that count as running, how many have no process left. */
    int held() {
        return held.size();
    }

    @Override
    public void onConnected(List<AttemptStatus> all) {
        worker().onConnected(all.stream().map(this::forNow).toList());
    }

    @Override
    public void onStatus(AttemptStatus status) {
        AttemptStatus told = forNow(status);
        if (!held.contains(status.getId())) {
            worker().onStatus(told);
        }
    }

    @Override
    public void onDisconnected(String why) {
        worker().onDisconnected(why);
    }

    @Override
    public void onEnforcement(Enforcement enforcement) {
        worker().onEnforcement(enforcement);
    }

    private AttemptStatus forNow(AttemptStatus status) {
        AttemptId id = status.getId();
        if (!status.hasExit()) {
            logs.follow(id);
            return status;
        }
        AttemptStatus earlier = passed.getIfPresent(id);
        if (earlier != null) {
            return earlier;
        }
        if (held.add(id)) {
            Future<Optional<String>> copied = logs.finish(id);
            vertx.setTimer(doubtMs(status.getExit()), fired -> {
                AttemptStatus judged = judge(status);
                copied.onSuccess(failure ->
                        pass(failure.map(why -> withNote(judged, why)).orElse(judged)));
            });
        }
        return status.toBuilder().clearExit().build();
    }

    private void pass(AttemptStatus status) {
        held.remove(status.getId());
        passed.put(status.getId(), status);
        worker().onStatus(status);
    }

    private long doubtMs(Exit exit) {
        if (signalled || exit.getStopCause() != StopCause.NOT_STOPPED || !mayHaveRun(exit)) {
            return 1;
        }
        if (Exits.succeeded(exit)) {
            return DOUBT_AFTER_SUCCESS_MS;
        }
        int signal = exit.getKind() == Exit.Kind.SIGNALLED ? exit.getSignal() : exit.getCode() - 128;
        return exit.getKind() == Exit.Kind.UNKNOWN || ENDING_SIGNALS.contains(signal)
                ? DOUBT_AFTER_SIGNAL_MS
                : DOUBT_AFTER_FAILURE_MS;
    }

    /** Even code 0 proves nothing after TERM, with which many jobs save their state and leave. */
    private AttemptStatus judge(AttemptStatus status) {
        Exit exit = status.getExit();
        boolean byPilotsEnd = exit.getStopCause() == StopCause.STOP_SHUTDOWN
                || (signalled && exit.getStopCause() == StopCause.NOT_STOPPED);
        if (!byPilotsEnd || !mayHaveRun(exit)) {
            return status;
        }
        return status.toBuilder()
                .setExit(exit.toBuilder()
                        .setKind(Exit.Kind.UNKNOWN)
                        .clearCode()
                        .clearSignal()
                        .clearStopCause()
                        .clearOwnersDoing()
                        .setPilotEnded(true)
                        .setDetail("its pilot left because " + ending))
                .build();
    }

    private static boolean mayHaveRun(Exit exit) {
        return exit.getKind() != Exit.Kind.NOT_STARTED && exit.getKind() != Exit.Kind.START_FAILED;
    }

    private static AttemptStatus withNote(AttemptStatus status, String why) {
        String note = "lost some of its log, because " + CharMatcher.is('.').trimTrailingFrom(why);
        return status.toBuilder()
                .setNote(status.getNote().isEmpty() ? note : status.getNote() + "; " + note)
                .build();
    }

    private Supervisor.Listener worker() {
        return Objects.requireNonNull(worker, "the gate stands before no worker");
    }
}
