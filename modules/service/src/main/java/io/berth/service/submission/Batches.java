package io.berth.service.submission;

import io.berth.api.Limits;
import io.berth.api.v1.SubmitBatchRequest;
import io.berth.api.v1.SubmitBatchResponse;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.cluster.bus.Bus;
import io.berth.service.calls.Checks;
import io.berth.service.calls.Loop;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Submits many requests in their order, and in as few commits as that allows. */
public final class Batches {
    private Batches() {}

    public static Future<SubmitBatchResponse> submit(
            SubmitBatchRequest batch, Function<SubmitRequest, Future<SubmitResponse>> submit) {
        Checks.requireCount("requests", batch.getRequestsCount(), Limits.BATCH_REQUESTS);
        List<Future<SubmitBatchResponse.Result>> results = new ArrayList<>();
        return Loop.whileTrue(() -> {
                    int start = results.size();
                    if (start == batch.getRequestsCount()) {
                        return Future.succeededFuture(false);
                    }
                    batch.getRequestsList()
                            .subList(start, endOfRun(batch, start))
                            .forEach(request -> results.add(attempt(request, submit)));
                    return Future.all(List.copyOf(results.subList(start, results.size())))
                            .map(true);
                })
                .map(done -> SubmitBatchResponse.newBuilder()
                        .addAllResults(results.stream().map(Future::result).toList())
                        .build());
    }

    /** A key or a parent costs the leader a look at its disk, during which a request without one would overtake. */
    private static int endOfRun(SubmitBatchRequest batch, int start) {
        int end = start + 1;
        while (end < batch.getRequestsCount()
                && lookups(batch.getRequests(end)).equals(lookups(batch.getRequests(start)))) {
            end++;
        }
        return end;
    }

    private static List<Boolean> lookups(SubmitRequest request) {
        return List.of(!request.getKey().isEmpty(), request.getAfterCount() + request.getAfterAnyCount() > 0);
    }

    private static Future<SubmitBatchResponse.Result> attempt(
            SubmitRequest request, Function<SubmitRequest, Future<SubmitResponse>> submit) {
        return Future.succeededFuture(request)
                .compose(submit)
                .map(response -> SubmitBatchResponse.Result.newBuilder()
                        .setResponse(response)
                        .build())
                .otherwise(failure -> SubmitBatchResponse.Result.newBuilder()
                        .setError(Bus.refusal(failure).toMessage())
                        .build());
    }
}
