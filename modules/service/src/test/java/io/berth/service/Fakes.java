package io.berth.service;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.records.TokenRecord;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** What the service's tests share. */
final class Fakes {
    private Fakes() {}

    /** Throws the refusal itself. */
    static <T> T await(Future<T> future) {
        try {
            return future.toCompletionStage()
                    .toCompletableFuture()
                    .orTimeout(1, TimeUnit.MINUTES)
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof BerthException refusal ? refusal : failure;
        }
    }

    static final class MemoryTokens implements TokenStore {
        final Map<String, TokenRecord> byId = new ConcurrentHashMap<>();
        volatile boolean leaderless;

        @Override
        public Future<Optional<TokenRecord>> find(String id) {
            return leaderless
                    ? Future.failedFuture(new BerthException(ErrorCode.UNAVAILABLE, "there is no leader."))
                    : Future.succeededFuture(Optional.ofNullable(byId.get(id)));
        }

        @Override
        public Future<List<TokenRecord>> list() {
            return Future.succeededFuture(List.copyOf(byId.values()));
        }

        @Override
        public Future<?> put(TokenRecord token) {
            byId.put(token.getId(), token);
            return Future.succeededFuture();
        }
    }
}
