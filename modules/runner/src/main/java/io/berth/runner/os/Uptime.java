package io.berth.runner.os;

import java.util.concurrent.TimeUnit;

/** A monotonic clock that all processes of one boot share, so that a deadline outlives the one that set it. */
public final class Uptime {
    /** Longer than any machine stays up, and short enough to add to. */
    public static final long LONGEST_MILLIS = 1L << 50;

    private Uptime() {}

    /**
     * Java reads {@code CLOCK_MONOTONIC} on Linux, the performance counter on Windows, and on macOS {@code
     * mach_absolute_time}, which stands still while the machine sleeps.
     */
    public static long millis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** A duration from a message, made safe to add to an uptime. */
    public static long bounded(long unsignedMillis) {
        return unsignedMillis < 0 ? LONGEST_MILLIS : Math.min(unsignedMillis, LONGEST_MILLIS);
    }
}
