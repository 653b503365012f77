package io.berth.service;

import io.berth.api.BerthException;
import io.vertx.core.Future;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** What the service's tests share. */
public final class Fakes {
    private Fakes() {}

    /** Throws the refusal itself. */
    public static <T> T await(Future<T> future) {
        try {
            return future.toCompletionStage()
                    .toCompletableFuture()
                    .orTimeout(1, TimeUnit.MINUTES)
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof BerthException refusal ? refusal : failure;
        }
    }
}
