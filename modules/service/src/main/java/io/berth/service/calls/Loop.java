package io.berth.service.calls;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.Supplier;

/** Repeats a step. Neither as a chain of futures nor by recursion, which would grow for as long as it runs. */
public final class Loop {
    private Loop() {}

    public static Future<Void> whileTrue(Supplier<Future<Boolean>> step) {
        Promise<Void> done = Promise.promise();
        repeat(step, done);
        return done.future();
    }

    private static void repeat(Supplier<Future<Boolean>> step, Promise<Void> done) {
        Future<Boolean> taken;
        do {
            taken = Future.succeededFuture().compose(ready -> step.get());
        } while (taken.succeeded() && taken.result());
        taken.onFailure(done::fail).onSuccess(more -> {
            if (more) {
                repeat(step, done);
            } else {
                done.complete();
            }
        });
    }
}
