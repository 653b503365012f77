package io.berth.scheduling;

import static io.berth.scheduling.Draft.job;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.Pilots;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Attempts that a worker reports and the records do not have. */
class StraysTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakePool hpc = new FakePool(cluster, "hpc", 1, 1, 16);

    @Test
    void newJobDoesNotGetTheIdOfOneFromALostDatabase() {
        report(cluster.join("a", 0), 1, Grant.getDefaultInstance());
        assertThat(cluster.nodeOf(cluster.submit(job(0, 1, 0)))).isEqualTo("a");
        assertThat(cluster.runningJobs()).containsExactly(2L);
    }

    @Test
    void pilotCannotClaimTheNextJobsId() {
        FakeWorker pilot = hpc.join();
        report(pilot, 1, Grant.getDefaultInstance());
        assertThat(cluster.submit(job(0, 1, 0))).isEqualTo(1);
        assertThat(pilot.stopping).containsOnlyKeys(Ids.attempt(1, 0, 1));
    }

    @Test
    void sharesWhoseSumOverflowsOnlyKeepTheirOwnCard() {
        FakeWorker pilot = hpc.join();
        GpuShare share = GpuShare.newBuilder()
                .setGpuId("hpc-1-gpu0")
                .setMillionths(Integer.MAX_VALUE)
                .build();
        report(pilot, 7, Grant.newBuilder().addGpus(share).addGpus(share).build());
        assertThat(cluster.reason(cluster.submit(job(1, 1, 0)))).contains("it is first killing 1 attempt");
    }

    @Test
    void leaderTracksOnlySoManyOfAPilots() {
        FakeWorker pilot = hpc.join();
        cluster.inOneBatch(() -> IntStream.rangeClosed(1, Pilots.TASKS + 10)
                .forEach(job -> report(pilot, job, Grant.getDefaultInstance())));
        assertThat(pilot.stopping).hasSize(Pilots.TASKS);
    }

    private void report(FakeWorker worker, long job, Grant grant) {
        AttemptStatus.Builder stray = AttemptStatus.newBuilder()
                .setId(Ids.attempt(job, 0, 1))
                .setGrant(grant)
                .setPid(7);
        cluster.scheduler.report(
                worker.report(false, cluster.now).toBuilder().addAttempts(stray).build(), cluster.now);
        cluster.commit();
    }
}
