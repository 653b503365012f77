package io.berth.scheduling;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.config.Durations;
import io.berth.config.Policy;
import java.time.Duration;

/** The admin's bounds on priority and walltime. */
record Bounds(Policy policy) {
    int priority(int asked, boolean byAdmin) {
        if (asked < policy.minPriority() && !byAdmin) {
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "priority " + asked + " is below min_priority, which is " + policy.minPriority()
                            + ". Only an admin may go lower.");
        }
        return asked;
    }

    /** For a new job, which may have named none. */
    long initialWalltimeMs(long askedMs) {
        Duration fallback = policy.defaultWalltime().isZero() ? policy.maxWalltime() : policy.defaultWalltime();
        return walltimeMs(askedMs == 0 ? fallback.toMillis() : askedMs);
    }

    long walltimeMs(long askedMs) {
        Duration longest = policy.maxWalltime();
        if (!longest.isZero() && (askedMs == 0 || askedMs > longest.toMillis())) {
            String asked = askedMs == 0 ? "no limit" : Durations.format(Duration.ofMillis(askedMs));
            throw new BerthException(
                    ErrorCode.FORBIDDEN,
                    "a walltime of " + asked + " is over max_walltime, which is " + Durations.format(longest)
                            + ". Ask for less.");
        }
        return askedMs;
    }
}
