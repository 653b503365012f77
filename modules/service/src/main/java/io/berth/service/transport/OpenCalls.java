package io.berth.service.transport;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.vertx.core.Future;
import java.util.function.Supplier;

/** Bounds how many calls a port works on at once. One event loop owns it. */
public final class OpenCalls {
    private int open;

    /** Never throws. */
    public Future<Void> run(Supplier<Future<Void>> call) {
        if (open >= Limits.OPEN_CALLS) {
            return Future.failedFuture(new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "the node is serving its limit of " + Limits.OPEN_CALLS + " calls. Try again in a moment."));
        }
        open++;
        return Future.succeededFuture().compose(ready -> call.get()).andThen(done -> open--);
    }

    /** What a {@link io.berth.service.calls.Sink} fails with once nobody reads it. */
    public static Future<Void> clientHasGone() {
        return Future.failedFuture(new BerthException(ErrorCode.UNAVAILABLE, "the client has gone."));
    }
}
