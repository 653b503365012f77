package io.berth.config;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The bound on a wait, which runs from its making on a clock that cannot be set. */
public final class Patience {
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(20);

    private final long startNanos = System.nanoTime();
    private final Duration length;

    private Patience(Duration length) {
        this.length = length;
    }

    public static Patience of(Duration length) {
        return new Patience(length);
    }

    public static Patience endless() {
        return new Patience(Duration.ofSeconds(Long.MAX_VALUE));
    }

    /** Blocks for something that sends no word. Returns whether the condition came true in time. */
    public static boolean await(BooleanSupplier condition, Duration limit) {
        Patience patience = of(limit);
        while (!condition.getAsBoolean()) {
            if (!patience.pause()) {
                return false;
            }
        }
        return true;
    }

    public boolean hasRunOut() {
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
    public boolean pause(Duration interval) {
        Duration rest = remainingUpTo(interval);
        LockSupport.parkNanos(rest.toNanos());
        return !rest.isZero();
    }

    boolean pause() {
        return pause(LOOK_INTERVAL);
    }
}
