package io.berth.service.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.ChangeCursor;
import io.berth.api.bus.ChangeQuery;
import io.berth.api.bus.JobQuery;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.Node;
import io.berth.api.v1.WatchEvent;
import io.berth.api.v1.WatchRequest;
import io.berth.service.Fakes;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WatcherTest {
    private final Vertx vertx = Vertx.vertx();
    private final Context context = vertx.getOrCreateContext();
    private final Cluster cluster = new Cluster();
    private final ChangeFeed feed = new ChangeFeed(vertx, cluster);

    @AfterEach
    void close() {
        Fakes.await(vertx.close());
    }

    @Test
    void jobThatChangesWhileTheSnapshotIsBeingTakenComesAgain() {
        change("1", JobState.QUEUED);
        Client client = new Client(WatchRequest.newBuilder().setWithoutNodes(true), true);
        await().until(() -> client.events.size() == 1);

        change("1", JobState.COMPLETED);
        client.resume();

        await().until(() -> client.events.size() >= 2);
        assertThat(client.events.get(0).getSnapshot()).isTrue();
        assertThat(client.events.get(1).getSnapshot()).isFalse();
        assertThat(client.states()).containsExactly(JobState.QUEUED, JobState.COMPLETED);
    }

    @Test
    void stalledClientIsSentNothingMoreAndDelaysNobody() {
        Client stalled = new Client(WatchRequest.newBuilder().setWithoutNodes(true), true);
        Client prompt = new Client(WatchRequest.newBuilder(), false);

        for (JobState state : List.of(JobState.QUEUED, JobState.RUNNING, JobState.FAILED)) {
            change("1", state);
            await().until(() -> prompt.states().contains(state));
        }

        assertThat(stalled.events).hasSize(1);
        stalled.resume();
        await().until(() -> stalled.states().contains(JobState.FAILED));
    }

    @Test
    void watchersAtOnePlaceShareOneLook() {
        List<Client> clients = IntStream.range(0, 50)
                .mapToObj(any -> new Client(WatchRequest.newBuilder().setChangesOnly(true), false))
                .toList();
        await().until(() -> clients.stream().allMatch(client -> client.events.size() >= 2));
        cluster.looks.set(0);

        change("1", JobState.QUEUED);

        await().until(() -> clients.stream().allMatch(client -> !client.states().isEmpty()));
        assertThat(cluster.looks.get()).isLessThan(10);
    }

    @Test
    void outageIsToldAndWhatChangedUnannouncedFollowsIt() {
        Client client = new Client(WatchRequest.newBuilder(), false);
        await().until(() -> client.events.size() >= 3);

        cluster.leaderless = true;
        await().until(() -> client.last().getNotice().equals("there is no leader."));
        cluster.log.add(job("1", JobState.FAILED));
        cluster.nodes = List.of();
        cluster.leaderless = false;

        await().until(() -> client.states().contains(JobState.FAILED));
        assertThat(client.events)
                .flatExtracting(WatchEvent::getRemovedNodesList)
                .containsExactly("a");
        assertThat(client.events).flatExtracting(WatchEvent::getNodesList).hasSize(1);
    }

    @Test
    void cursorThatNoEventGaveIsRefused() {
        assertThatThrownBy(() -> new Watcher(
                        feed, WatchRequest.newBuilder().setResume("7").build(), event -> Future.succeededFuture()))
                .hasMessageStartingWith("BAD_REQUEST");
    }

    private void change(String id, JobState state) {
        cluster.log.add(job(id, state));
        context.runOnContext(turn -> feed.onJobsChanged());
    }

    private static Job job(String id, JobState state) {
        return Job.newBuilder().setId(id).setState(state).build();
    }

    private final class Client {
        final List<WatchEvent> events = new CopyOnWriteArrayList<>();
        private final Promise<Void> reading = Promise.promise();

        Client(WatchRequest.Builder request, boolean stalled) {
            if (!stalled) {
                reading.complete();
            }
            context.runOnContext(turn -> new Watcher(feed, request.build(), event -> {
                        events.add(event);
                        return reading.future();
                    })
                    .run());
        }

        void resume() {
            context.runOnContext(turn -> reading.complete());
        }

        WatchEvent last() {
            return events.get(events.size() - 1);
        }

        List<JobState> states() {
            return events.stream()
                    .flatMap(event -> event.getJobsList().stream())
                    .map(Job::getState)
                    .toList();
        }
    }

    /** Each change is a batch of its own. */
    private final class Cluster implements ChangeFeed.Source {
        final List<Job> log = new CopyOnWriteArrayList<>();
        final AtomicInteger looks = new AtomicInteger();
        volatile List<Node> nodes = List.of(Node.newBuilder().setName("a").build());
        volatile boolean leaderless;

        @Override
        public Future<ChangeFeed.Page> changes(ChangeQuery query) {
            looks.incrementAndGet();
            return later(() -> {
                List<Job> all = List.copyOf(log);
                return page(
                        all.subList(query.hasFrom() ? (int) query.getFrom().getBatch() : all.size(), all.size()),
                        all.size());
            });
        }

        @Override
        public Future<ChangeFeed.Page> liveJobs(JobQuery query, boolean idsOnly) {
            return later(() -> page(log, 0));
        }

        @Override
        public Future<List<Node>> nodes() {
            return later(() -> nodes);
        }

        private ChangeFeed.Page page(List<Job> jobs, int next) {
            return new ChangeFeed.Page(
                    WatchEvent.newBuilder().addAllJobs(jobs).build(),
                    ChangeCursor.newBuilder().setBatch(next).build(),
                    false);
        }

        private <T> Future<T> later(Supplier<T> answer) {
            return vertx.timer(1)
                    .compose(fired -> leaderless
                            ? Future.failedFuture(new BerthException(ErrorCode.UNAVAILABLE, "there is no leader."))
                            : Future.succeededFuture(answer.get()));
        }
    }
}
