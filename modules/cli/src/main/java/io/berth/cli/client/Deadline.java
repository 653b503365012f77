package io.berth.cli.client;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The end of a wait, on a clock that cannot be set. */
public final class Deadline {
    private final long startNanos = System.nanoTime();
    private final Duration length;

    private Deadline(Duration length) {
        this.length = length;
    }

    public static Deadline after(Duration length) {
        return new Deadline(length);
    }

    public static Deadline never() {
        return new Deadline(Duration.ofSeconds(Long.MAX_VALUE));
    }

    public boolean hasPassed() {
        return remaining().isZero();
    }

    public Duration remaining() {
        Duration left = length.minusNanos(System.nanoTime() - startNanos);
        return left.isNegative() ? Duration.ZERO : left;
    }

    public Duration remainingUpTo(Duration limit) {
        Duration left = remaining();
        return left.compareTo(limit) < 0 ? left : limit;
    }

    /** Rests between two looks. False, at once, if the time is up. */
    boolean pause(Duration interval) {
        Duration rest = remainingUpTo(interval);
        LockSupport.parkNanos(rest.toNanos());
        return !rest.isZero();
    }
}
