package io.berth.runner.accounts;

import io.berth.api.Exits;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.link.Connection;
import io.berth.runner.link.Revision;
import io.berth.runner.os.Uptime;
import io.berth.runner.wire.AttemptState;
import io.berth.runner.wire.ProcessSpec;
import io.berth.runner.wire.Request;
import io.berth.runner.wire.SetWalltime;
import io.berth.runner.wire.Stop;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Root's own record of an attempt that a user's supervisor runs. Times are uptimes in milliseconds. The accounts' lock
 * guards it.
 */
final class UserAttempt {

    private AttemptState state;

    /** Until the supervisor shows that it has it. */
    private @Nullable ProcessSpec launch;

    private boolean maybeSent;

    /** The supervisor has lost its journal, or the launch was lost with a daemon. */
    private boolean disowned;

    private UserAttempt(AttemptState state, @Nullable ProcessSpec launch) {
        this.state = state;
        this.launch = launch;
        this.maybeSent = launch == null;
    }

    static UserAttempt of(ProcessSpec spec, long now) {
        return new UserAttempt(
                AttemptState.newBuilder()
                        .setStatus(
                                AttemptStatus.newBuilder().setId(spec.getId()).setGrant(spec.getGrant()))
                        .setMark(spec.getMark())
                        .setStartUptimeMs(now)
                        .setWalltimeMs(Uptime.bounded(spec.getWalltimeMs()))
                        .setKillGraceMs(Uptime.bounded(spec.getKillGraceMs()))
                        .build(),
                spec);
    }

    /** Uptimes of an earlier boot can lie ahead. */
    static UserAttempt recovered(AttemptState state, long now) {
        return new UserAttempt(
                state.toBuilder()
                        .setStartUptimeMs(Math.min(state.getStartUptimeMs(), now))
                        .setKillUptimeMs(Math.min(state.getKillUptimeMs(), now + state.getKillGraceMs()))
                        .build(),
                null);
    }

    AttemptState state() {
        return state;
    }

    AttemptStatus status() {
        return state.getStatus();
    }

    AttemptId id() {
        return status().getId();
    }

    boolean hasEnded() {
        return status().hasExit();
    }

    boolean cannotHaveStarted() {
        return !maybeSent;
    }

    /** Why an outdated supervisor must not be sent its launch. */
    Optional<Exit> objectionToOutdated() {
        return launch == null || maybeSent ? Optional.empty() : Revision.objectionTo(launch);
    }

    boolean isDisowned() {
        return disowned;
    }

    /** When its processes are due their KILL, by a stop or by the walltime. TERM is due a grace earlier. */
    long killTime() {
        long byWalltime = state.getWalltimeMs() == 0
                ? Uptime.LONGEST_MILLIS
                : state.getStartUptimeMs() + state.getWalltimeMs() + state.getKillGraceMs();
        return isStopping() ? Math.min(byWalltime, state.getKillUptimeMs()) : byWalltime;
    }

    void requestStop(StopCause cause, long now) {
        if (!isStopping()) {
            state = state.toBuilder()
                    .setStopCause(cause)
                    .setKillUptimeMs(now + state.getKillGraceMs())
                    .build();
        }
    }

    void setWalltime(long walltimeMs) {
        state = state.toBuilder().setWalltimeMs(Uptime.bounded(walltimeMs)).build();
        if (launch != null) {
            launch = launch.toBuilder().setWalltimeMs(walltimeMs).build();
        }
    }

    /** Tells the supervisor all that is wanted of the attempt. Repeating it does no harm. */
    void sendWishes(Connection connection) {
        if (disowned) {
            return;
        }
        Request.Builder request = Request.newBuilder();
        if (isStopping()) {
            request.setStop(Stop.newBuilder().setId(id()).setCause(state.getStopCause()));
        } else if (launch != null) {
            request.setLaunch(launch);
            if (maybeSent) {
                connection.send(walltimeRequest());
            }
            maybeSent = true;
        } else {
            request.mergeFrom(walltimeRequest());
        }
        connection.send(request.build());
    }

    void onGreeting(boolean supervisorKnowsIt) {
        disowned = !supervisorKnowsIt && launch == null;
    }

    /** Returns whether that was its start or its end. */
    boolean onReport(AttemptStatus reported, long now) {
        if (hasEnded() || disowned || !maybeSent) {
            return false;
        }
        launch = null;
        AttemptStatus believed =
                UserReports.status(reported, state, now - state.getStartUptimeMs(), System.currentTimeMillis());
        boolean isNews = believed.hasExit() || believed.getPid() != status().getPid();
        if (isNews) {
            state = state.toBuilder().setStatus(believed).build();
        }
        return isNews;
    }

    /** How it ends when root finds no process of it and the supervisor does not say. */
    Exit unwitnessedExit(long now) {
        if (disowned && status().getPid() == 0) {
            return Exits.withoutStatus(Exit.Kind.NOT_STARTED, "its launch was lost as the node restarted");
        }
        boolean timeIsUp = !isStopping() && now >= killTime() - state.getKillGraceMs();
        return UserReports.unknown(disowned ? "its supervisor lost its journal" : "its supervisor stopped answering")
                .setStopCause(timeIsUp ? StopCause.STOP_WALLTIME : StopCause.NOT_STOPPED)
                .build();
    }

    void end(Exit exit) {
        launch = null;
        Exit.Builder result = isStopping() ? exit.toBuilder().setStopCause(state.getStopCause()) : exit.toBuilder();
        state = state.toBuilder()
                .setStatus(status().toBuilder().setExit(result).setEndTime(System.currentTimeMillis()))
                .build();
    }

    private Request walltimeRequest() {
        return Request.newBuilder()
                .setSetWalltime(SetWalltime.newBuilder().setId(id()).setWalltimeMs(state.getWalltimeMs()))
                .build();
    }

    private boolean isStopping() {
        return state.getStopCause() != StopCause.NOT_STOPPED;
    }
}
