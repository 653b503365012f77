package io.berth.scheduling.placement;

import io.berth.api.bus.Registration;
import io.berth.api.records.AttemptId;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;

/**
 * Numbers the orders to one worker, and notices when it has not had them all. The cure for any loss is the same: the
 * worker registers again, and what it lacks is repeated. Times are those of the leader's listening clock.
 */
public final class OrderStream {
    private static final long PATIENCE_MS = 10_000;
    private static final long NONE = Long.MAX_VALUE;

    private final Map<AttemptId, Long> firstMissedTimes = new HashMap<>();
    private Registration registration = Registration.getDefaultInstance();
    private long registeredTime;
    private long sent;
    private long obeyed;

    /** It outlasts a registration, or a worker that speaks but cannot hear would never be found out. */
    private long unacknowledgedSince = NONE;

    private boolean deaf;

    public Registration registration() {
        return registration;
    }

    /** The sequence of the next orders. */
    public long next(long time) {
        unacknowledgedSince = Math.min(unacknowledgedSince, time);
        return ++sent;
    }

    /** Whether the worker has registered again since it sent that. */
    public boolean supersedes(Registration other) {
        return other.getRun() == registration.getRun() && other.getNumber() < registration.getNumber();
    }

    /** Returns whether the registration is new, so that no earlier order can take effect any more. */
    public boolean register(Registration latest, long time) {
        if (latest.equals(registration)) {
            return false;
        }
        // Runs have no order, so this might be a late word from one that has ended.
        if (latest.getRun() != registration.getRun()) {
            firstMissedTimes.clear();
        }
        registration = latest;
        registeredTime = time;
        sent = 0;
        obeyed = 0;
        deaf = isOverdue(unacknowledgedSince, time);
        return true;
    }

    /** Returns false if orders seem to be lost. */
    public boolean acknowledge(long sequence, long time) {
        if (sequence >= sent) {
            unacknowledgedSince = NONE;
        } else if (sequence > obeyed) {
            unacknowledgedSince = time;
        }
        obeyed = Math.max(obeyed, sequence);
        deaf = isOverdue(unacknowledgedSince, time);
        return !deaf || !isOverdue(registeredTime, time);
    }

    /** Notes that the worker does not have the attempt, and returns whether repeating the order has been in vain. */
    public boolean keepsMissing(AttemptId attempt, long time) {
        return isOverdue(firstMissedTimes.computeIfAbsent(attempt, id -> time), time);
    }

    public void forgetMissesExcept(Collection<AttemptId> attempts) {
        firstMissedTimes.keySet().retainAll(attempts);
    }

    boolean isDeaf() {
        return deaf;
    }

    private static boolean isOverdue(long since, long time) {
        return time - since >= PATIENCE_MS;
    }
}
