package io.berth.service;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.function.Supplier;

/** Repeats a step. Not as a chain of futures, which would grow for as long as it runs. */
public final class Loop {
    private Loop() {}

    /** A step that asks for another must not be complete on return every time, or the stack would grow instead. */
    public static Future<Void> whileTrue(Supplier<Future<Boolean>> step) {
        Promise<Void> done = Promise.promise();
        repeat(step, done);
        return done.future();
    }

    private static void repeat(Supplier<Future<Boolean>> step, Promise<Void> done) {
        Future.succeededFuture()
                .compose(ready -> step.get())
                .onFailure(done::fail)
                .onSuccess(more -> {
                    if (more) {
                        repeat(step, done);
                    } else {
                        done.complete();
                    }
                });
    }
}
