package io.berth.scheduling.placement;

import io.berth.api.Text;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import java.time.Duration;

/** Rests a node that keeps failing attempts through its own fault. What a job does wrong never counts. */
public final class CircuitBreaker {
    private static final int FAULTS_IN_A_ROW = 3;
    private static final Duration REST = Duration.ofMinutes(5);

    private int faults;
    private long lastFaultTime = Long.MIN_VALUE;
    private String lastFault = "";
    private long blockedUntil;

    /** Returns whether this exit blocked the node. */
    public boolean record(Exit exit, long attemptStartTime, long now) {
        if (exit.getKind() == Exit.Kind.EXITED || exit.getKind() == Exit.Kind.SIGNALLED) {
            faults = attemptStartTime >= lastFaultTime ? 0 : faults;
            return false;
        }
        boolean nodesFault = exit.getKind() != Exit.Kind.START_FAILED
                && !exit.getUnsuitable()
                && !exit.getOwnersDoing()
                && !exit.getPilotEnded()
                && exit.getStopCause() == StopCause.NOT_STOPPED;
        // One mishap, such as a reboot, takes down all that runs at the time, and is still one mishap.
        if (!nodesFault
                || attemptStartTime < lastFaultTime
                || (attemptStartTime == lastFaultTime && now == lastFaultTime)) {
            return false;
        }
        lastFaultTime = now;
        lastFault = exit.getDetail();
        if (++faults < FAULTS_IN_A_ROW) {
            return false;
        }
        faults = 0;
        blockedUntil = now + REST.toMillis();
        return true;
    }

    public boolean isBlocking() {
        return blockedUntil != 0;
    }

    public long blockedUntil() {
        return blockedUntil;
    }

    public void lift() {
        blockedUntil = 0;
    }

    String describe() {
        return "it is blocked until " + Text.time(blockedUntil) + " after " + FAULTS_IN_A_ROW
                + " failures in a row that were its own fault, the last because " + lastFault;
    }
}
