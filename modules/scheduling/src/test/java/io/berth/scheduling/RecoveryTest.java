package io.berth.scheduling;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker worker = cluster.join("a", 1);

    @Test
    void runningJobKeepsItsGpuThroughARestart() {
        long running = cluster.submit(gpus(1));
        long waiting = cluster.submit(gpus(1));

        cluster.restart();

        assertThat(cluster.startOrder).containsExactly(running);
        assertThat(cluster.state(waiting)).isEqualTo(QUEUED);
        assertThat(cluster.submit(gpus(0))).isEqualTo(3);
    }

    @Test
    void nothingStartsOnANodeUntilItsWorkerHasToldAll() {
        cluster.crash();
        long job = cluster.submit(gpus(1));

        assertThat(cluster.scheduler.report(worker.report(false, cluster.now), cluster.now))
                .isFalse();
        assertThat(cluster.reason(job)).isEqualTo("waiting for a: its worker has not reported yet");
    }

    @Test
    void launchLostInACrashIsSentAgainAsTheSameAttempt() {
        cluster.losingOrders = true;
        long job = cluster.submit(gpus(1));

        cluster.restart();

        assertThat(worker.running()).extracting(AttemptStatus::getId).containsExactly(Ids.attempt(job, 0, 1));
    }

    @Test
    void cancelLostInACrashIsSentAgain() {
        long job = cluster.submit(gpus(1));
        cluster.losingOrders = true;
        cluster.cancel(job);

        cluster.restart();

        assertThat(worker.stopping).containsOnlyKeys(Ids.attempt(job, 0, 1));
    }

    @Test
    void cancelledJobWhoseLaunchWasLostNeverStarts() {
        cluster.losingOrders = true;
        long job = cluster.submit(gpus(1));
        cluster.cancel(job);

        cluster.restart();
        cluster.report(worker, false);

        assertThat(cluster.state(job)).isEqualTo(CANCELLED);
        assertThat(worker.started).isEmpty();
    }

    @Test
    void afterARebootAnAttemptThatMayHaveRunIsUnknownAndDoesNotRunAgain() {
        long job = cluster.submit(gpus(1).retries(0));

        worker.reboot();
        cluster.restart();

        assertThat(cluster.state(job)).isEqualTo(FAILED);
        assertThat(cluster.reason(job)).isEqualTo("exit status unknown on a: the machine was restarted");
        assertThat(worker.started).hasSize(1);
    }

    @Test
    void repeatedResultIsRecordedOnceAndFreesNothingTwice() {
        long first = cluster.submit(gpus(1));
        long second = cluster.submit(gpus(1));
        long third = cluster.submit(gpus(1));
        worker.end(Ids.attempt(first, 0, 1), code(0), cluster.now);
        WorkerReport result = worker.report(false, cluster.now);

        for (int copy = 0; copy < 3; copy++) {
            cluster.scheduler.report(result, cluster.now);
            cluster.commit();
        }

        assertThat(cluster.record(first).getCompletedTasks()).isEqualTo(1);
        assertThat(cluster.state(second)).isEqualTo(RUNNING);
        assertThat(cluster.state(third)).isEqualTo(QUEUED);
    }

    @ParameterizedTest
    @ValueSource(longs = {-3_600_000, 0, 3_600_000})
    void jobThatEndedWhileTheLeaderWasAwayHasItsTrueEndTime(long skewMs) {
        worker.clockSkewMs = skewMs;
        long job = cluster.submit(gpus(1));
        cluster.advance(Duration.ofSeconds(10));
        worker.end(Ids.attempt(job, 0, 1), code(0), cluster.now);
        cluster.advance(Duration.ofHours(5));

        cluster.restart();

        assertThat(cluster.record(job).getEndTime() - cluster.record(job).getStartTime())
                .isEqualTo(10_000);
    }

    @Test
    void renamedMachineKeepsItsJobsAndItsLedger() {
        long running = cluster.submit(gpus(1));
        long waiting = cluster.submit(gpus(1));

        worker.offer.setName("b");
        cluster.restart();
        assertThat(cluster.disk.nodes).containsOnlyKeys("b");
        assertThat(cluster.state(waiting)).isEqualTo(QUEUED);

        cluster.finish(running);
        assertThat(cluster.state(running)).isEqualTo(COMPLETED);
        assertThat(cluster.state(waiting)).isEqualTo(RUNNING);
    }

    @Test
    void processThatNoRecordExplainsStillHoldsItsGpu() {
        AttemptStatus stray = AttemptStatus.newBuilder()
                .setId(Ids.attempt(99, 0, 1))
                .setGrant(Grant.newBuilder()
                        .addGpus(GpuShare.newBuilder().setGpuId("a-gpu0").setMillionths(1_000_000)))
                .build();
        worker.attempts.put(stray.getId(), stray);
        cluster.restart();
        long job = cluster.submit(gpus(1));
        assertThat(cluster.state(job)).isEqualTo(QUEUED);

        cluster.finish(99);

        assertThat(cluster.state(job)).isEqualTo(RUNNING);
    }

    @Test
    void cardsKeepTheirHoldersWhenTheirIndicesChange() {
        FakeCluster pair = new FakeCluster();
        FakeWorker node = pair.join("a", 2);
        pair.submit(gpus(1));
        node.offer.getGpusBuilder(0).setIndex(1);
        node.offer.getGpusBuilder(1).setIndex(0);
        pair.restart();

        long next = pair.submit(gpus(1));

        assertThat(pair.lastAttempt(next).getGrant().getGpus(0).getGpuId()).isEqualTo("a-gpu1");
    }
}
