package io.berth.runner;

import io.berth.runner.wire.HereAnswer;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** The requests that await an answer from the supervisor, each for a bounded time. Any thread may call it. */
final class PendingCalls {
    private static final int ANSWER_SECONDS = 10;

    private final AtomicLong numbers = new AtomicLong();
    private final Map<Long, CompletableFuture<HereAnswer>> byNumber = new ConcurrentHashMap<>();

    /** {@code send} is given the number that the answer will bear. */
    CompletableFuture<HereAnswer> begin(LongConsumer send) {
        long number = numbers.incrementAndGet();
        CompletableFuture<HereAnswer> answer = new CompletableFuture<>();
        byNumber.put(number, answer);
        send.accept(number);
        return answer.orTimeout(ANSWER_SECONDS, TimeUnit.SECONDS)
                .whenComplete((result, failure) -> byNumber.remove(number));
    }

    void onAnswer(HereAnswer answer) {
        CompletableFuture<HereAnswer> waiting = byNumber.get(answer.getCall());
        if (waiting != null) {
            waiting.complete(answer);
        }
    }

    void failAll(String why) {
        byNumber.values().forEach(waiting -> waiting.completeExceptionally(new IOException(why)));
    }
}
