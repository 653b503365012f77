package io.berth.verticles.worker;

import io.berth.api.bus.Registration;
import io.berth.api.bus.WorkerOrders;
import java.security.SecureRandom;

/**
 * Lets through the orders of the newest leader and the latest registration, once each and in order. So an order that
 * was long on its way, even since before a restart of the worker, does nothing.
 */
final class OrderGate {
    enum Verdict {
        OBEY,
        IGNORE,
        /** Some are missing, so the worker must register again. */
        GAP
    }

    private Registration registration =
            Registration.newBuilder().setRun(new SecureRandom().nextLong()).build();
    private long epoch;
    private long obeyed;

    Registration registration() {
        return registration;
    }

    long obeyed() {
        return obeyed;
    }

    void beginRegistration() {
        registration =
                registration.toBuilder().setNumber(registration.getNumber() + 1).build();
        obeyed = 0;
    }

    /** Returns false if a later leader has been heard from. */
    boolean follow(long leaderEpoch) {
        epoch = Math.max(epoch, leaderEpoch);
        return leaderEpoch == epoch;
    }

    Verdict admit(WorkerOrders orders) {
        if (!follow(orders.getEpoch())
                || !orders.getRegistration().equals(registration)
                || orders.getSequence() <= obeyed) {
            return Verdict.IGNORE;
        }
        if (orders.getSequence() > obeyed + 1) {
            return Verdict.GAP;
        }
        obeyed++;
        return Verdict.OBEY;
    }
}
