package io.berth.scheduling;

import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.bus.WorkerReport;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LostOrdersTest {
    private final FakeCluster cluster = FakeCluster.withHeartbeats(Map.of());
    private final FakeWorker a = cluster.join("a", 1);

    @Test
    void launchThatIsNotAcknowledgedInTenSecondsIsSentAgain() {
        lose(() -> cluster.submit(gpus(1)));

        cluster.advance(ofSeconds(9));
        assertThat(a.started).isEmpty();
        cluster.advance(ofSeconds(1));

        assertThat(cluster.running()).containsExactly(Ids.attempt(1, 0, 1));
    }

    @Test
    void lostStopAndWalltimeAreSentAgain() {
        long cancelled = cluster.submit(gpus(1));
        long extended = cluster.submit(gpus(0).walltime(ofHours(1)));
        cluster.heartbeat();

        lose(() -> cluster.cancel(cancelled));
        lose(() -> cluster.setWalltime(extended, ofHours(2)));
        cluster.advance(ofSeconds(10));

        assertThat(a.stopping).containsOnlyKeys(Ids.attempt(cancelled, 0, 1));
        assertThat(a.walltimesMs).containsEntry(Ids.attempt(extended, 0, 1), 7_200_000L);
    }

    @Test
    void launchThatKeepsGettingLostGoesElsewhereAtNoCostAndItsCopiesStartNothing() {
        cluster.losingOrders = true;
        long job = cluster.submit(gpus(1).retries(0));
        cluster.join("b", 1);
        cluster.advance(ofSeconds(18));
        assertThat(cluster.nodeViews.get("a").getReason()).isEqualTo("its worker has not acknowledged its orders");

        cluster.losingOrders = false;
        cluster.advance(ofSeconds(2));
        cluster.deliverLostOrders();

        assertThat(cluster.nodeOf(job)).isEqualTo("b");
        assertThat(cluster.running()).containsExactly(Ids.attempt(job, 0, 2));
        assertThat(cluster.task(job, 0).getRetriesUsed()).isZero();
    }

    @Test
    void workerThatCanOnlyRegisterAgainAndAgainGetsNoMoreWork() {
        cluster.losingOrders = true;
        long job = cluster.submit(gpus(1));

        for (int report = 0; report < 8; report++) {
            cluster.now += 3000;
            cluster.report(a, true);
        }

        assertThat(cluster.state(job)).isEqualTo(QUEUED);
        assertThat(cluster.attempts(job)).hasSize(1);
    }

    @Test
    void launchThatArrivesAfterItsRepeatHasRunStartsNothing() {
        lose(() -> cluster.submit(gpus(1)));
        cluster.advance(ofSeconds(10));
        cluster.finish(1);

        cluster.deliverLostOrders();

        assertThat(a.started).hasSize(1);
    }

    @Test
    void completeReportThatArrivesLateDoesNotLoseWhatHasStartedSince() {
        WorkerReport late = a.report(true, cluster.now);
        cluster.report(a, true);
        long job = cluster.submit(gpus(1));
        cluster.heartbeat();

        assertThat(cluster.scheduler.report(late, cluster.now)).isFalse();
        cluster.commit();

        assertThat(cluster.state(job)).isEqualTo(RUNNING);
    }

    private void lose(Runnable command) {
        cluster.losingOrders = true;
        command.run();
        cluster.losingOrders = false;
    }
}
