package io.berth.config;

import java.time.Duration;
import java.util.Optional;

/** When to look for logs and history that have been kept long enough. */
public final class Retention {
    /** Soon after a start, or a node that never stays up for an hour would never sweep. */
    public static final long FIRST_SWEEP_MS = 2000;

    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofHours(1);

    private Retention() {}

    /** A tenth of the time that things are kept, within bounds. Empty if they are kept for ever. */
    public static Optional<Duration> sweepInterval(Duration keep) {
        if (keep.isZero()) {
            return Optional.empty();
        }
        Duration tenth = keep.dividedBy(10);
        return Optional.of(tenth.compareTo(SHORTEST) < 0 ? SHORTEST : tenth.compareTo(LONGEST) > 0 ? LONGEST : tenth);
    }
}
