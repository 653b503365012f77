package io.berth.verticles.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.api.bus.Batch;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PublicationsTest {
    private final Vertx vertx = Vertx.vertx();
    private final Context context = vertx.getOrCreateContext();
    private final List<List<Long>> written = new CopyOnWriteArrayList<>();
    private final Promise<Void> maps = Promise.promise();
    private final Publications publications = new Publications(vertx, new Bus(vertx), batches -> {
        written.add(batches.stream()
                .map(batch -> batch.getChanges().getJobs(0).getId())
                .toList());
        return maps.future();
    });

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void reportsThatFollowCloselyShareAPublicationAndDoNotWaitForIt() {
        List<Future<?>> answers = addInOneTurn(batch(1, true), batch(2, true), batch(3, true));

        assertThat(answers).map(Future::isComplete).containsExactly(false, true, true);
        await().until(() -> written.equals(List.of(List.of(1L), List.of(2L, 3L))));
    }

    @Test
    void aCallerWaitsUntilAllBeforeItIsPublishedEvenIfItChangedNothing() {
        Future<?> answer = addInOneTurn(batch(1, true), batch(2, true), Batch.getDefaultInstance())
                .get(2);

        assertThat(written).containsExactly(List.of(1L), List.of(2L));
        assertThat(answer.isComplete()).isFalse();
        context.runOnContext(turn -> maps.complete());
        await().until(answer::succeeded);
    }

    @Test
    void reportsWaitTooOnceTheMapsAreTwoPublicationsBehind() {
        assertThat(addInOneTurn(batch(1, false), batch(2, false), batch(3, true)))
                .noneMatch(Future::isComplete);
    }

    private List<Future<?>> addInOneTurn(Batch... batches) {
        Promise<List<Future<?>>> answers = Promise.promise();
        context.runOnContext(turn -> answers.complete(
                Stream.of(batches).<Future<?>>map(publications::add).toList()));
        return answers.future().await();
    }

    private static Batch batch(long job, boolean unawaited) {
        return Batch.newBuilder()
                .setUnawaited(unawaited)
                .setChanges(Changes.newBuilder().addJobs(JobRecord.newBuilder().setId(job)))
                .build();
    }
}
