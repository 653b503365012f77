package io.berth.runner.server;

import io.berth.api.Exits;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Consumption;
import io.berth.runner.os.CallerTree;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Uptime;
import io.berth.runner.wire.AttemptState;
import io.berth.runner.wire.HereAnswer;
import io.berth.runner.wire.ProcessSpec;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The life of one attempt: starting, running, ending (TERM, then KILL), ended. Times are uptimes in milliseconds. The
 * lock of {@link Attempts} guards it.
 */
final class Attempt {
    static final long NEVER = Long.MAX_VALUE;

    private static final long MIN_POLL_MILLIS = 2;
    private static final long MAX_POLL_MILLIS = 100;

    /** Each look at a watched attempt that is ending reads the machine's whole process table. */
    private static final long MAX_WATCHED_POLL_MILLIS = 1000;

    private static final Exit UNSEEN =
            Exits.withoutStatus(Exit.Kind.UNKNOWN, "its supervisor was killed, so nobody saw how it ended");

    private final Meter meter;
    private AttemptState state;
    private @Nullable ProcessTree tree;
    private @Nullable Hold hold;
    /** Its processes are not the supervisor's children, so their ends are found only by looking. */
    private boolean watched;

    private boolean killing;
    private long due = NEVER;
    private long pollMillis = MIN_POLL_MILLIS;

    Attempt(AttemptState state) {
        this.state = state;
        this.meter = new Meter(state);
    }

    static Attempt starting(ProcessSpec spec, String bootId, String mark, List<String> cgroups, long now) {
        return new Attempt(AttemptState.newBuilder()
                .setStatus(AttemptStatus.newBuilder()
                        .setId(spec.getId())
                        .setGrant(spec.getGrant())
                        .setNote(spec.getNote()))
                .setBootId(bootId)
                .setMark(mark)
                .setLimits(spec.getLimits())
                .addAllCgroups(cgroups)
                .setStartUptimeMs(now)
                .setWalltimeMs(Uptime.bounded(spec.getWalltimeMs()))
                .setKillGraceMs(Uptime.bounded(spec.getKillGraceMs()))
                .setWarningSignal(spec.getWarningSignal())
                .setWarningMs(Uptime.bounded(spec.getWarningMs()))
                .setPatienceMs(Uptime.bounded(spec.getHere().getPatienceMs()))
                .build());
    }

    static Attempt neverLaunched(AttemptId id) {
        return new Attempt(AttemptState.newBuilder()
                .setStatus(AttemptStatus.newBuilder().setId(id))
                .build());
    }

    AttemptState state() {
        return state;
    }

    AttemptStatus status() {
        return state.getStatus();
    }

    String mark() {
        return state.getMark();
    }

    boolean hasEnded() {
        return status().hasExit();
    }

    boolean firstHasEnded() {
        return state.hasFirstExit();
    }

    /** When {@link #advance} must be called, if nothing happens before. */
    long due() {
        return due;
    }

    void setNote(String note) {
        state = state.toBuilder().setStatus(status().toBuilder().setNote(note)).build();
    }

    void attach(ProcessTree processes) {
        tree = processes;
        state = state.toBuilder()
                .setStatus(status().toBuilder().setPid(processes.pid()))
                .setBirth(processes.birth())
                .build();
    }

    void adopt(ProcessTree processes) {
        attach(processes);
        watched = true;
        if (!firstHasEnded() && !processes.firstIsRunning()) {
            state = state.toBuilder().setFirstExit(UNSEEN).build(); // With no run time, which would be a guess.
        }
    }

    void hold(CallerTree processes, Optional<Hold.Command> command) {
        attach(processes);
        watched = true;
        hold = new Hold(processes, state.getPatienceMs(), command);
        state = state.toBuilder().setHold(processes.state()).build();
    }

    void setDaemonPresent(boolean present) {
        if (hold != null) {
            hold.setDaemonPresent(present);
        }
    }

    HereAnswer.Builder claim() {
        if (hasEnded()) {
            String detail = status().getExit().getDetail();
            return refusal(detail.isEmpty() ? "has ended" : "has ended: " + detail);
        }
        if (hold == null) {
            return refusal("is run by its node");
        }
        if (isEnding()) {
            return refusal("is being stopped");
        }
        return hold.claim()
                .map(command ->
                        HereAnswer.newBuilder().addAllArgv(command.argv()).addAllEnvironment(command.environment()))
                .orElseGet(() -> refusal("lost its command when the node's supervisor was killed; submit it again"));
    }

    HereAnswer.Builder finish(Exit exit, long now) {
        if (hasEnded() || firstHasEnded()) {
            return HereAnswer.newBuilder();
        }
        if (hold == null || !hold.isClaimed()) {
            return refusal("has not been claimed");
        }
        onFirstExit(exit, now);
        return HereAnswer.newBuilder();
    }

    /** If the warning's time moves into the future, it is sent again then. */
    void setWalltime(long walltimeMs, long now) {
        if (!isEnding()) {
            state = state.toBuilder().setWalltimeMs(Uptime.bounded(walltimeMs)).build();
            state = state.toBuilder()
                    .setWarned(state.getWarned() && now >= Walltime.warning(state))
                    .build();
        }
    }

    /** The first cause counts, and none does once the first process has ended by itself. */
    void requestStop(StopCause cause) {
        if (!isEnding()) {
            state = state.toBuilder().setStopCause(cause).build();
        }
    }

    void onFirstExit(Exit exit, long now) {
        pollMillis = MIN_POLL_MILLIS;
        state = state.toBuilder()
                .setFirstExit(exit.toBuilder().setRunMs(now - state.getStartUptimeMs()))
                .build();
    }

    /** Sends the signals that are due, and ends the attempt if its last process is gone. */
    void advance(long now) {
        ProcessTree processes = tree;
        if (processes == null) {
            return;
        }
        if (hold != null && !hold.isClaimed()) {
            awaitClaim(hold, now);
            return;
        }
        if (watched && !firstHasEnded()) {
            lookForFirstExit(processes, now).ifPresent(exit -> onFirstExit(exit, now));
        }
        stopAtWalltime(now);
        if (now >= meter.due() && !killing) {
            measure(processes, now);
        }
        if (isEnding()) {
            windDown(processes, now);
            return;
        }
        if (!state.getWarned() && now >= Walltime.warning(state)) {
            processes.warn(state.getWarningSignal());
            state = state.toBuilder().setWarned(true).build();
        }
        long deadline = Math.min(
                meter.due(),
                state.getWarned() ? Walltime.end(state) : Math.min(Walltime.end(state), Walltime.warning(state)));
        due = watched ? Math.min(deadline, now + MAX_POLL_MILLIS) : deadline;
    }

    void end(Exit exit) {
        Exit.Builder result =
                exit.toBuilder().setStopCauseValue(state.getStopCauseValue()).clearUsed();
        if (!meter.used().equals(Consumption.getDefaultInstance())) {
            result.setUsed(meter.used());
        }
        if (tree != null) {
            tree.release();
        }
        tree = null;
        hold = null;
        due = NEVER;
        state = AttemptState.newBuilder()
                .setStatus(status().toBuilder().setExit(result).setEndTime(System.currentTimeMillis()))
                .build();
    }

    /** No process is the attempt's yet, so none is signalled. */
    private void awaitClaim(Hold unclaimed, long now) {
        stopAtWalltime(now);
        due = now + MAX_POLL_MILLIS;
        unclaimed.watch(now, isStopping()).ifPresent(this::end);
    }

    private Optional<Exit> lookForFirstExit(ProcessTree processes, long now) {
        if (hold != null) {
            return hold.watch(now, isStopping());
        }
        return processes.firstIsRunning() ? Optional.empty() : Optional.of(UNSEEN);
    }

    /** An attempt over its limit gets no grace, in which it would only grow. */
    private void measure(ProcessTree processes, long now) {
        meter.read(processes.usage(), now);
        if (meter.hasOutgrown(state.getUsed())) {
            state = state.toBuilder().setUsed(meter.used()).build();
        }
        if (meter.isOverLimit() && !killing) {
            // Also if the first process has ended: it may be the one that the kernel killed, or a shell that went on.
            state = state.toBuilder()
                    .setStopCause(isStopping() ? state.getStopCause() : StopCause.STOP_MEMORY)
                    .setKillUptimeMs(now)
                    .build();
        }
    }

    private void stopAtWalltime(long now) {
        if (now >= Walltime.end(state)) {
            requestStop(StopCause.STOP_WALLTIME);
        }
    }

    private void windDown(ProcessTree processes, long now) {
        boolean termSent = state.getKillUptimeMs() != 0;
        if (termSent && !killing && now >= state.getKillUptimeMs()) {
            killing = true;
            pollMillis = MIN_POLL_MILLIS;
        }
        boolean anyLeft = killing ? processes.kill() : processes.terminate();
        if (!anyLeft && firstHasEnded()) {
            measure(processes, now);
            end(state.getFirstExit());
            return;
        }
        if (!termSent) {
            state = state.toBuilder()
                    .setKillUptimeMs(now + state.getKillGraceMs())
                    .build();
        }
        // A child's exit is an event. Polling is for the processes that are not children, and for new ones.
        due = now < state.getKillUptimeMs() ? Math.min(now + pollMillis, state.getKillUptimeMs()) : now + pollMillis;
        pollMillis = Math.min(2 * pollMillis, watched ? MAX_WATCHED_POLL_MILLIS : MAX_POLL_MILLIS);
    }

    private boolean isStopping() {
        return state.getStopCause() != StopCause.NOT_STOPPED;
    }

    private boolean isEnding() {
        return isStopping() || firstHasEnded();
    }

    private static HereAnswer.Builder refusal(String why) {
        return HereAnswer.newBuilder().setRefusal(why);
    }
}
