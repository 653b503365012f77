package io.berth.runner.accounts;

import io.berth.runner.link.Connection;
import io.berth.runner.wire.Report;
import io.berth.runner.wire.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;

/**
 * The requests that await an answer from a user's supervisor. They wait here while it starts, and are sent a few at a
 * time, since its heap holds only so many pieces of logs. The accounts' lock guards it.
 */
final class UserCalls {
    private static final int MAX_SENT = 16;

    private final Queue<Call> unsent = new ArrayDeque<>();
    private final Map<Long, Call> sent = new HashMap<>();
    private long numbers;

    private record Call(long number, Request request, CompletableFuture<Report> answer) {}

    /** {@code request} is given the number that the answer will bear. */
    CompletableFuture<Report> add(LongFunction<Request.Builder> request, Duration patience) {
        long number = ++numbers;
        CompletableFuture<Report> answer =
                new CompletableFuture<Report>().orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS);
        unsent.add(new Call(number, request.apply(number).build(), answer));
        return answer;
    }

    void sendDue(Connection connection) {
        while (sent.size() < MAX_SENT && !unsent.isEmpty()) {
            Call call = unsent.remove();
            sent.put(call.number(), call);
            connection.send(call.request());
        }
    }

    /** Returns whether it was awaited. */
    boolean onAnswer(long number, Report answer) {
        Call call = sent.remove(number);
        return call != null && call.answer().complete(answer);
    }

    /** Asking twice does no harm. */
    void onDisconnected() {
        unsent.addAll(sent.values());
        sent.clear();
    }

    void failAll(String why) {
        onDisconnected();
        while (!unsent.isEmpty()) {
            unsent.remove().answer().completeExceptionally(new IOException(why));
        }
    }

    void dropTimedOut() {
        unsent.removeIf(call -> call.answer().isDone());
        sent.values().removeIf(call -> call.answer().isDone());
    }

    boolean isEmpty() {
        return unsent.isEmpty() && sent.isEmpty();
    }
}
