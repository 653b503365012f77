package io.berth.cluster.bus;

import io.berth.api.BerthException;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Supplier;

/** {@link Future#timeout} fires on one of Netty's threads if the future has no context, as a plain promise has none. */
public final class Timeouts {
    private Timeouts() {}

    /** Fails on the caller's own context if the work takes longer. The work itself goes on. */
    public static <T> Future<T> within(Vertx vertx, Duration limit, Future<T> work, Supplier<BerthException> refusal) {
        Promise<T> first = Promise.promise();
        long timer = vertx.setTimer(Math.max(1, limit.toMillis()), fired -> first.tryFail(refusal.get()));
        work.onComplete(done -> vertx.cancelTimer(timer))
                .onSuccess(first::tryComplete)
                .onFailure(first::tryFail);
        return first.future();
    }
}
