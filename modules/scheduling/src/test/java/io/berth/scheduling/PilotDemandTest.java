package io.berth.scheduling;

import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.job;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.PoolState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PilotDemandTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakePool hpc = new FakePool(cluster, "hpc", 4, 0, 16);

    @Test
    void asksForAsManyPilotsAsTheWaitingTasksFill() {
        cluster.join("a", 0);
        cluster.submit(job(0, 8, 0));
        assertThat(hpc.wanted()).isZero();

        cluster.submit(3, job(0, 8, 0));
        assertThat(hpc.wanted()).isEqualTo(2);
        hpc.submit();
        assertThat(hpc.wanted()).isEqualTo(1);

        cluster.submit(job(0, 16, 0).array(100_000));
        assertThat(hpc.wanted()).as("up to max_workers").isEqualTo(3);
    }

    @Test
    void smallTasksFillALargePool() {
        cluster.submit(job(0, 1, 0).array(16 * 500));
        assertThat(new FakePool(cluster, "large", 1000, 0, 16).wanted()).isEqualTo(500);
    }

    @Test
    void asksForNoneForJobsThatNoPilotWouldStart() {
        hpc.report.setPilotSeconds(3600);
        cluster.submit(job(0, 17, 0));
        cluster.submit(job(1, 1, 0));
        cluster.submit(job(0, 1, 0).by("bob"));
        cluster.submit(job(0, 1, 0).held());
        cluster.submit(job(0, 1, 0).delay(ofHours(1)));
        cluster.submit(job(0, 1, 0).walltime(ofHours(2)));
        cluster.submit(job(0, 1, 0).require("ad.pool == ''"));
        cluster.submit(job(0, 1, 0).gang(5));
        assertThat(hpc.wanted()).isZero();
    }

    @Test
    void heedsAnArraysLimitAndAUsersCap() {
        cluster.submit(job(0, 16, 0).array(10).atOnce(2));
        assertThat(hpc.wanted()).isEqualTo(2);

        FakeCluster capped = new FakeCluster(Map.of("USER_JOBS_DEFAULT", "3"));
        capped.submit(10, job(0, 16, 0));
        assertThat(new FakePool(capped, "hpc", 8, 0, 16).wanted()).isEqualTo(3);
    }

    @Test
    void gangGetsAPilotForEachRankThatHasNoNode() {
        cluster.join("a", 0);
        hpc.ask();
        long gang = cluster.submit(job(0, 1, 0).gang(3));
        assertThat(hpc.wanted()).isEqualTo(2);
        hpc.join();
        assertThat(hpc.wanted()).isEqualTo(1);

        cluster.advance(ofHours(1));
        hpc.join();
        assertThat(cluster.state(gang))
                .as("gang_timeout does not run while a pool can supply")
                .isEqualTo(RUNNING);
    }

    @Test
    void onlyTheSmallestOfTwoPoolsAnswersUnlessItAils() {
        FakePool big = new FakePool(cluster, "big", 4, 1, 32);
        big.ask();
        cluster.submit(job(0, 4, 0));
        assertThat(List.of(hpc.wanted(), big.wanted())).containsExactly(1, 0);

        hpc.report.getPoolBuilder().setState(PoolState.PAUSED);
        hpc.ask();
        assertThat(big.wanted()).isEqualTo(1);
    }

    @Test
    void anotherPoolIsAskedWhenAPilotHasWaitedTooLong() {
        FakeCluster timed = FakeCluster.withHeartbeats(Map.of("PREFER_WAIT", "5s"));
        FakePool slow = new FakePool(timed, "slow", 1, 0, 8);
        FakePool big = new FakePool(timed, "big", 1, 0, 32);
        timed.submit(job(0, 4, 0));
        slow.submit();
        assertThat(big.wanted()).isZero();

        timed.advance(ofSeconds(6));
        slow.ask();
        assertThat(big.wanted()).isEqualTo(1);
    }

    @Test
    void pilotThatLostItsWorkIsSpare() {
        long job = cluster.submit(job(0, 16, 0));
        String pilot = hpc.submit();
        assertThat(hpc.ask().getSpareList()).isEmpty();
        cluster.cancel(job);
        assertThat(hpc.ask().getSpareList()).containsExactly(pilot);
    }

    @Test
    void pilotThatFallsShortOfThePromiseDoesNotSetOffMore() {
        hpc.report.setPilotSeconds(3600);
        cluster.submit(job(0, 1, 0).walltime(ofMinutes(50)));
        FakeWorker late = hpc.pilot(hpc.submit());
        late.sample.setSecondsLeft(600);
        hpc.join(late);

        assertThat(cluster.running()).isEmpty();
        assertThat(hpc.wanted()).isZero();
    }

    @Test
    void noMorePilotsAreStartedForAJobWhoseDirectoryTheyLack() {
        cluster.join("a", 0);
        long first = cluster.submit(job(0, 8, 0));
        long second = cluster.submit(job(0, 8, 0).in("/home/ada"));
        FakeWorker pilot = hpc.pilot(hpc.submit());
        pilot.lacksDirectories = true;
        hpc.join(pilot);
        cluster.heartbeat();
        hpc.end(pilot);
        cluster.advance(ofHours(1));
        assertThat(hpc.wanted()).isZero();

        assertThat(cluster.reason(second)).doesNotContain("pilot");

        cluster.finish(first);
        assertThat(cluster.nodeOf(second)).isEqualTo("a");
    }

    @Test
    void stoppingClusterAsksForNone() {
        cluster.submit(job(0, 1, 0));
        cluster.scheduler.stopStarting();
        assertThat(hpc.wanted()).isZero();
    }
}
