package io.berth.scheduling;

import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.scheduling.Draft.job;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.BerthException;
import io.berth.api.Timestamps;
import io.berth.api.v1.Pool;
import io.berth.api.v1.PoolState;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PilotsTest {
    private static final String PREFERS = "ad.pool == 'hpc'";

    private final FakeCluster cluster = new FakeCluster();
    private final FakePool hpc = new FakePool(cluster, "hpc", 2, 0, 16);

    @Test
    void jobThatOnlyAPilotFitsIsToldHowThatIsComingAlong() {
        cluster.join("a", 0);
        hpc.ask();
        assertThat(cluster.send(job(0, 16, 0)).getWarningsList()).isEmpty();
        assertThat(cluster.reason(1)).isEqualTo("waiting for a pilot of the pool hpc (0 of at most 2 so far)");

        hpc.submit();
        assertThat(cluster.reason(1))
                .isEqualTo("waiting for a pilot of the pool hpc (hpc-1 is waiting in slurm as job 101)");

        hpc.report.getPoolBuilder().setState(PoolState.PAUSED).setReason("3 pilots failed");
        hpc.ask();
        assertThat(cluster.reason(1)).endsWith("(it is paused: 3 pilots failed)");
    }

    @Test
    void jobIsToldAnOldErrorOfAPoolOnlyWhileThatFails() {
        long job = cluster.submit(job(0, 1, 0));
        hpc.report.getPoolBuilder().setLastError("sbatch: invalid\naccount");
        String detail = "the last error of the pool hpc: sbatch: invalid account";
        hpc.ask();
        assertThat(cluster.scheduler.explain(job, cluster.now).orElseThrow().getDetailsList())
                .doesNotContain(detail);
        hpc.report.getPoolBuilder().setState(PoolState.BACKING_OFF).setReason("1 submission in a row failed");
        hpc.ask();
        assertThat(cluster.scheduler.explain(job, cluster.now).orElseThrow().getDetailsList())
                .contains(detail);
    }

    @Test
    void jobIsToldARecentErrorAlsoWhileThePoolTriesAgain() {
        long job = cluster.submit(job(0, 1, 0));
        hpc.report
                .getPoolBuilder()
                .setLastError("java: not found")
                .setLastErrorTime(Timestamps.ofMillis(cluster.now - 60_000));
        hpc.ask();

        assertThat(cluster.scheduler.explain(job, cluster.now).orElseThrow().getDetailsList())
                .contains("the last error of the pool hpc: java: not found");
    }

    @Test
    void jobThatNothingFitsIsToldWhyThePoolDoesNot() {
        cluster.join("a", 0);
        hpc.report.setPilotSeconds(3600);
        hpc.ask();
        assertThat(cluster.reason(cluster.submit(job(0, 20, 0))))
                .isEqualTo(
                        "fits no node: needs 20 CPUs, and the largest node has 8; the pool hpc is too small: the job needs 20 CPUs, and a pilot has 16");
        assertThat(cluster.reason(cluster.submit(job(0, 16, 0).by("bob"))))
                .endsWith("the pool hpc does not have bob among its users");
        assertThat(cluster.reason(cluster.submit(job(0, 16, 0).walltime(ofHours(2)))))
                .endsWith("the pool hpc takes a walltime of at most 1h");
    }

    @Test
    void pilotTakesOnlyItsUsersJobsThatFitItsTime() {
        hpc.terms.setAdmins(true);
        hpc.report.setPilotSeconds(600);
        hpc.join();
        long own = cluster.submit(job(0, 1, 0).walltime(ofMinutes(10)));
        long admins = cluster.submit(job(0, 1, 0).by("root").byAdmin());
        cluster.submit(job(0, 1, 0).by("bob"));
        cluster.submit(job(0, 1, 0).walltime(ofMinutes(11)));
        assertThat(cluster.runningJobs()).containsExactly(own, admins);
    }

    @Test
    void endOfAPilotRequeuesItsJobsForFreeUnlessTheyHaveNoRetries() {
        FakeWorker pilot = hpc.join();
        long again = cluster.submit(job(0, 1, 0).retries(1));
        long once = cluster.submit(job(0, 1, 0).retries(0));
        hpc.end(pilot);

        assertThat(cluster.disk.nodes).isEmpty();
        assertThat(cluster.state(once)).isEqualTo(FAILED);
        assertThat(cluster.reason(once)).isEqualTo("exit status unknown on hpc-1: its pilot was ended");
        hpc.join();
        assertThat(cluster.nodeOf(again)).isEqualTo("hpc-2");
        assertThat(cluster.task(again, 0).getRetriesUsed()).isZero();
    }

    @Test
    void jobThatOutlastsEveryPilotEndsAfterAll() {
        long job = cluster.submit(job(0, 1, 0).retries(1));
        for (int pilots = 0; pilots < 30; pilots++) {
            FakeWorker pilot = hpc.join();
            cluster.advance(ofMinutes(1));
            hpc.end(pilot);
        }
        assertThat(cluster.state(job)).isEqualTo(FAILED);
        assertThat(cluster.attempts(job)).hasSize(22);
    }

    @Test
    void gangThatLosesAPilotIsRequeuedForFree() {
        cluster.join("a", 0);
        FakeWorker pilot = hpc.join();
        long gang = cluster.submit(job(0, 1, 0).gang(2).retries(1));
        cluster.heartbeat();
        hpc.end(pilot);
        cluster.obeyStops();

        assertThat(cluster.state(gang)).isEqualTo(QUEUED);
        assertThat(cluster.task(gang, 0).getRetriesUsed()).isZero();
    }

    @Test
    void pilotIsHeardOnlyWhileItsPoolListsIt() {
        FakeWorker pilot = hpc.join();
        long job = cluster.submit(job(0, 1, 0));
        cluster.crash();
        assertThatThrownBy(() -> cluster.report(pilot, true)).hasMessageContaining("has not reported the pilot hpc-1");

        hpc.ask();
        cluster.report(pilot, true);
        assertThat(cluster.attempts(job)).as("a new leader keeps its job").hasSize(1);

        hpc.end(pilot);
        pilot.cutOff = false;
        assertThatThrownBy(() -> cluster.report(pilot, true)).isInstanceOf(BerthException.class);
        assertThat(cluster.disk.nodes).isEmpty();
    }

    @Test
    void poolsNameStaysWithTheNodeThatHasItsPilots() {
        hpc.join();
        FakePool twin = new FakePool(cluster, "hpc", 2, 0, 16);
        twin.report.setNodeId("other");
        assertThatThrownBy(twin::ask).hasMessageContaining("already runs on login");

        cluster.crash();
        assertThatThrownBy(twin::ask).hasMessageContaining("already runs on another node");
    }

    @Test
    void silentPilotsAreNamedToTheirPoolAndGoWithASilentPool() {
        FakeCluster timed = FakeCluster.withHeartbeats(Map.of("NODE_TIMEOUT", "30s"));
        FakePool pool = new FakePool(timed, "hpc", 2, 0, 16);
        pool.join().cutOff = true;
        FakeWorker mute = pool.pilot(pool.submit());
        mute.cutOff = true;
        pool.join(mute);
        for (int beat = 0; beat < 8; beat++) {
            timed.advance(ofSeconds(5));
            pool.ask();
        }
        assertThat(pool.ask().getLostList()).containsExactly("hpc-1", "hpc-2");

        timed.advance(ofSeconds(15));
        assertThat(timed.scheduler.pools()).singleElement().returns(PoolState.SILENT, Pool::getState);
        timed.advance(ofSeconds(20));
        assertThat(timed.scheduler.pools()).isEmpty();
        assertThat(timed.disk.nodes).isEmpty();
    }

    @Test
    void jobThatPrefersAPoolGetsAPilotThoughANodeIsIdle() {
        cluster.join("a", 0);
        hpc.ask();
        long job = cluster.submit(job(0, 1, 0).prefer(PREFERS));
        assertThat(cluster.reason(job))
                .endsWith("it prefers a pool, and takes no other node until 2030-01-01T00:05:00Z");
        assertThat(cluster.runningJobs()).isEmpty();
        assertThat(hpc.wanted()).isEqualTo(1);

        hpc.join();
        assertThat(cluster.nodeOf(job)).isEqualTo("hpc-1");
    }

    @Test
    void preferenceGivesWayAfterPreferWaitOrWhenThePoolPauses() {
        cluster.join("a", 0);
        hpc.ask();
        long patient = cluster.submit(job(0, 1, 0).prefer(PREFERS));
        cluster.advance(ofSeconds(299));
        long later = cluster.submit(job(0, 1, 0).prefer(PREFERS));
        assertThat(cluster.runningJobs()).isEmpty();
        cluster.advance(ofSeconds(1));
        assertThat(cluster.runningJobs()).containsExactly(patient);

        hpc.report.getPoolBuilder().setState(PoolState.PAUSED);
        hpc.ask();
        assertThat(cluster.runningJobs()).containsExactly(patient, later);
    }

    @Test
    void preferenceThatNoPoolMeetsCostsNoWaitButOutlastsANewLeader() {
        FakeCluster timed = FakeCluster.withHeartbeats(Map.of());
        FakePool pool = new FakePool(timed, "hpc", 2, 0, 16);
        timed.join("a", 0);
        timed.advance(ofSeconds(6));
        pool.ask();
        long hopeless = timed.submit(job(0, 1, 0).prefer("ad.pool == 'other'"));
        timed.submit(job(0, 1, 0).prefer(PREFERS));
        timed.restart();
        assertThat(timed.runningJobs()).containsExactly(hopeless);
    }
}
