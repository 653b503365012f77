package io.berth.runner;

import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Enforcement;
import io.berth.runner.wire.HereAnswer;
import io.berth.runner.wire.ProcessSpec;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * The daemon's handle on the process that runs its jobs. Any thread may call it; the calls never block and keep their
 * order. Calls made around a disconnection may be lost, so the caller reconciles from {@link Listener#onConnected}.
 */
public interface Supervisor extends AutoCloseable {
    /** Starts the attempt, at most once until it is forgotten. Launching a known one repeats its status. */
    void launch(ProcessSpec spec);

    /** Sends TERM to every process of the attempt, and KILL after its grace. An unknown one ends as NOT_STARTED. */
    void stop(AttemptId id, StopCause cause);

    /** Counted from the attempt's start; 0 is no limit. It does nothing to one that is unknown or ending. */
    void setWalltime(AttemptId id, long walltimeMs);

    /** Asks for the command of an attempt that is held for its caller. Fails if no answer comes. */
    CompletionStage<HereAnswer> claim(AttemptId id);

    /** Tells how a claimed command ended. The first report counts. Fails if no answer comes. */
    CompletionStage<HereAnswer> finish(AttemptId id, Exit exit);

    /** Drops the result of an attempt that has ended. It does nothing to one that is running. */
    void forget(AttemptId id);

    /** Whether the process that it last reached is an earlier release's. */
    default boolean isOutdated() {
        return false;
    }

    /** Disconnects, after the calls already made have been sent. Jobs run on. */
    @Override
    void close();

    /** Called in order, by one thread at a time. */
    interface Listener {
        /** Gives every attempt that has not been forgotten, running or ended. */
        void onConnected(List<AttemptStatus> all);

        /** The attempt has started, or its last process is gone and {@code exit} is set. */
        void onStatus(AttemptStatus status);

        /** The link broke, or could not be made, and is being tried again. Jobs run on. */
        void onDisconnected(String why);

        /** How the node holds jobs to their grants. It follows each {@link #onConnected}. */
        default void onEnforcement(Enforcement enforcement) {}
    }
}
