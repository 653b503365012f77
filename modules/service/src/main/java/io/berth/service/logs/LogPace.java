package io.berth.service.logs;

import io.berth.api.Limits;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.service.calls.Checks;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Function;

/** Holds the logs of one call to a rate, by resting between pieces and skipping what piles up meanwhile. */
final class LogPace {
    static final LogPace UNLIMITED = new LogPace(0, rest -> Future.succeededFuture());

    /** A burst of this much is sent late rather than skipped. */
    private static final int BACKLOG_SECONDS = 4;

    private final long bytesPerSecond;
    private final Function<Duration, Future<Void>> sleep;
    private Future<Void> rested = Future.succeededFuture();

    private LogPace(long bytesPerSecond, Function<Duration, Future<Void>> sleep) {
        this.bytesPerSecond = bytesPerSecond;
        this.sleep = sleep;
    }

    static LogPace of(StreamLogsRequest request, Vertx vertx) {
        long rate = Integer.toUnsignedLong(request.getMaxBytesPerSecond());
        Checks.require(
                rate == 0 || rate >= Limits.SLOWEST_LOG_BYTES_PER_SECOND,
                "max_bytes_per_second must be 0, or at least " + Limits.SLOWEST_LOG_BYTES_PER_SECOND + ".");
        return rate == 0 ? UNLIMITED : new LogPace(rate, rest -> vertx.timer(rest.toMillis()));
    }

    /** Rests follow one another, so the ranks of a gang share the rate. */
    Future<Void> restAfter(int bytes) {
        Duration rest = Duration.ofMillis(bytesPerSecond == 0 ? 0 : bytes * 1000L / bytesPerSecond);
        if (rest.isZero()) {
            return Future.succeededFuture();
        }
        rested = rested.compose(earlier -> sleep.apply(rest));
        return rested;
    }

    /** How much to skip of a log that has this much unread. */
    long excess(long unread) {
        return bytesPerSecond == 0 || unread <= BACKLOG_SECONDS * bytesPerSecond ? 0 : unread - bytesPerSecond;
    }
}
