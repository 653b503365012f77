package io.berth.runner.server;

import com.google.protobuf.ByteString;
import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.runner.os.CallerTree;
import java.util.List;
import java.util.Optional;

/**
 * The supervisor's side of an attempt that its caller runs. Until the claim, nothing can be using the attempt's GPUs, so
 * it may end at any moment. After it, the caller may start the command at any moment, so the attempt lasts until the
 * caller has reported or is dead. The lock of {@link Attempts} guards it.
 */
final class Hold {
    /** Kept only in memory, like every command. */
    record Command(List<ByteString> argv, List<ByteString> environment) {}

    private final CallerTree tree;
    private final long patienceMillis;
    private final Optional<Command> command;
    private boolean claimed;
    private boolean daemonPresent;
    private boolean callerKilled;
    private long idleSince = Attempt.NEVER;

    /** Without the command, it is an earlier supervisor's, and may have been claimed. */
    Hold(CallerTree tree, long patienceMillis, Optional<Command> command) {
        this.tree = tree;
        this.patienceMillis = patienceMillis;
        this.command = command;
        this.claimed = command.isEmpty();
    }

    boolean isClaimed() {
        return claimed;
    }

    Optional<Command> claim() {
        claimed = true;
        idleSince = Attempt.NEVER;
        return command;
    }

    /** A caller can do nothing without a daemon, so that time is not held against it. */
    void setDaemonPresent(boolean present) {
        daemonPresent = present;
        idleSince = Attempt.NEVER;
    }

    /** Looks at the caller, and returns how the attempt ended if no report can come any more. */
    Optional<Exit> watch(long now, boolean stopping) {
        if (!claimed) {
            return whyNeverClaimed(now, stopping).map(why -> Exits.withoutStatus(Exit.Kind.START_FAILED, why));
        }
        boolean idle = !tree.commandIsRunning();
        if (!tree.firstIsRunning()) {
            return Optional.of(Exits.withoutStatus(
                    Exit.Kind.UNKNOWN,
                    callerKilled
                            ? "its caller neither ran the command nor reported its end, and was killed"
                            : "its caller ended without reporting how the command did"));
        }
        if (hasIdledTooLong(now, idle)) {
            // Nothing less makes sure that it will not start the command on GPUs that have been handed on.
            tree.killCaller();
            callerKilled = true;
        } else if (idle && stopping) {
            tree.resumeCaller();
        }
        return Optional.empty();
    }

    private Optional<String> whyNeverClaimed(long now, boolean stopping) {
        if (stopping) {
            return Optional.of("it was stopped before its caller had claimed it");
        }
        if (!tree.firstIsRunning()) {
            return Optional.of("its caller ended before it had claimed the job");
        }
        return hasIdledTooLong(now, true)
                ? Optional.of("its caller did not claim it in time; was it suspended?")
                : Optional.empty();
    }

    private boolean hasIdledTooLong(long now, boolean idle) {
        idleSince = idle && daemonPresent ? Math.min(idleSince, now) : Attempt.NEVER;
        return idleSince != Attempt.NEVER && now - idleSince >= patienceMillis;
    }
}
