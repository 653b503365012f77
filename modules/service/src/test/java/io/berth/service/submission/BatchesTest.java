package io.berth.service.submission;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.v1.SubmitBatchRequest;
import io.berth.api.v1.SubmitBatchResponse;
import io.berth.api.v1.SubmitResponse;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchesTest {
    private final List<Promise<SubmitResponse>> sent = new ArrayList<>();

    @Test
    void alikeRequestsGoTogetherAndAnotherKindWaitsForThem() {
        Future<SubmitBatchResponse> answer = Batches.submit(withKeys(Stream.of("a", "b", "")), request -> {
            sent.add(Promise.promise());
            return sent.get(sent.size() - 1).future();
        });

        assertThat(sent).hasSize(2);
        sent.get(1).complete(SubmitResponse.newBuilder().setId("2").build());
        sent.get(0).complete(SubmitResponse.newBuilder().setId("1").build());
        sent.get(2).complete(SubmitResponse.newBuilder().setId("3").build());
        assertThat(answer.result().getResultsList())
                .extracting(result -> result.getResponse().getId())
                .containsExactly("1", "2", "3");
    }

    @Test
    void thousandRunsThatAreEachRefusedAtOnceAreAllAnswered() {
        Promise<SubmitResponse> first = Promise.promise();
        Future<SubmitBatchResponse> answer = Batches.submit(
                withKeys(IntStream.range(0, Limits.BATCH_REQUESTS).mapToObj(at -> at % 2 == 0 ? "key" + at : "")),
                request -> request.getKey().equals("key0")
                        ? first.future()
                        : Future.failedFuture(new BerthException(ErrorCode.QUEUE_FULL, "full.")));

        first.complete(SubmitResponse.getDefaultInstance());

        assertThat(answer.result().getResultsList())
                .filteredOn(result -> result.getError().getCode().equals("QUEUE_FULL"))
                .hasSize(999);
    }

    private static SubmitBatchRequest withKeys(Stream<String> keys) {
        SubmitBatchRequest.Builder batch = SubmitBatchRequest.newBuilder();
        keys.forEach(key -> batch.addRequestsBuilder().setKey(key));
        return batch.build();
    }
}
