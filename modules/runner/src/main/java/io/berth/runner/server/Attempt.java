package io.berth.runner.server;

import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.wire.AttemptState;
import io.berth.runner.wire.ProcessSpec;
import org.jspecify.annotations.Nullable;

/**
 * The life of one attempt: starting, running, ending (TERM, then KILL), ended. Times are uptimes in milliseconds. The
 * lock of {@link Attempts} guards it.
 */
final class Attempt {
    static final long NEVER = Long.MAX_VALUE;

    /** Longer than any machine stays up, and short enough to add to. */
    private static final long MAX_DURATION_MILLIS = 1L << 50;

    private static final long MIN_POLL_MILLIS = 2;
    private static final long MAX_POLL_MILLIS = 100;

    /** Each look at an adopted attempt that is ending reads the machine's whole process table. */
    private static final long MAX_ADOPTED_POLL_MILLIS = 1000;

    private static final Exit UNSEEN = Exit.newBuilder()
            .setKind(Exit.Kind.UNKNOWN)
            .setDetail("its supervisor was killed, so nobody saw how it ended")
            .build();

    private AttemptState state;
    private @Nullable ProcessTree tree;
    private boolean adopted;
    private boolean killing;
    private long due = NEVER;
    private long pollMillis = MIN_POLL_MILLIS;

    Attempt(AttemptState state) {
        this.state = state;
    }

    static Attempt starting(ProcessSpec spec, String bootId, String mark, long now) {
        return new Attempt(AttemptState.newBuilder()
                .setStatus(AttemptStatus.newBuilder()
                        .setId(spec.getId())
                        .setGrant(spec.getGrant())
                        .setNote(spec.getNote()))
                .setBootId(bootId)
                .setMark(mark)
                .setStartUptimeMs(now)
                .setWalltimeMs(bounded(spec.getWalltimeMs()))
                .setKillGraceMs(bounded(spec.getKillGraceMs()))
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
        adopted = true;
        if (!firstHasEnded() && !processes.firstIsRunning()) {
            state = state.toBuilder().setFirstExit(UNSEEN).build(); // With no run time, which would be a guess.
        }
    }

    /** The first cause counts, and none does once the first process has ended by itself. */
    void requestStop(StopCause cause) {
        if (!isStopping() && !firstHasEnded()) {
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
        if (adopted && !firstHasEnded() && !processes.firstIsRunning()) {
            onFirstExit(UNSEEN, now);
        }
        long walltimeEnd = state.getWalltimeMs() == 0 ? NEVER : state.getStartUptimeMs() + state.getWalltimeMs();
        if (now >= walltimeEnd) {
            requestStop(StopCause.STOP_WALLTIME);
        }
        if (isStopping() || firstHasEnded()) {
            windDown(processes, now);
        } else {
            due = adopted ? Math.min(walltimeEnd, now + MAX_POLL_MILLIS) : walltimeEnd;
        }
    }

    void end(Exit exit) {
        tree = null;
        due = NEVER;
        state = AttemptState.newBuilder()
                .setStatus(status().toBuilder()
                        .setExit(exit.toBuilder().setStopCauseValue(state.getStopCauseValue()))
                        .setEndTime(System.currentTimeMillis()))
                .build();
    }

    private void windDown(ProcessTree processes, long now) {
        boolean termSent = state.getKillUptimeMs() != 0;
        if (termSent && !killing && now >= state.getKillUptimeMs()) {
            killing = true;
            pollMillis = MIN_POLL_MILLIS;
        }
        boolean anyLeft = killing ? processes.kill() : processes.terminate();
        if (!anyLeft && firstHasEnded()) {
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
        pollMillis = Math.min(2 * pollMillis, adopted ? MAX_ADOPTED_POLL_MILLIS : MAX_POLL_MILLIS);
    }

    private boolean isStopping() {
        return state.getStopCause() != StopCause.NOT_STOPPED;
    }

    private static long bounded(long unsignedMillis) {
        return unsignedMillis < 0 ? MAX_DURATION_MILLIS : Math.min(unsignedMillis, MAX_DURATION_MILLIS);
    }
}
