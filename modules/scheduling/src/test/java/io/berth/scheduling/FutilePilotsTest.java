package io.berth.scheduling;

import static io.berth.scheduling.Draft.job;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class FutilePilotsTest {
    private final FakeCluster cluster = FakeCluster.withHeartbeats(Map.of());
    private final FakePool hpc = new FakePool(cluster, "hpc", 4, 0, 16);

    @Test
    void pilotsThatAlwaysHaveTooLittleTimeAreStartedLessAndLessOften() {
        hpc.report.setPilotSeconds(3600);
        long job = cluster.submit(job(0, 1, 0).walltime(ofMinutes(50)));
        comeAndGo(pilot -> pilot.sample.setSecondsLeft(600));
        comeAndGo(pilot -> pilot.sample.setSecondsLeft(600));
        assertThat(cluster.reason(job))
                .isEqualTo(
                        "waiting for a pilot of the pool hpc (2 in a row joined but ran no job; the next for this one is due in 5m)");
        assertThat(minutesUntilOneIsWanted()).isEqualTo(5);
        comeAndGo(pilot -> pilot.sample.setSecondsLeft(600));
        assertThat(minutesUntilOneIsWanted()).isEqualTo(10);
    }

    @Test
    void soAreThoseThatDieBeforeTheyReportButOtherJobsStillGetPilots() {
        cluster.submit(job(0, 16, 0));
        comeAndGo(pilot -> pilot.cutOff = true);
        comeAndGo(pilot -> pilot.cutOff = true);
        assertThat(hpc.wanted()).isZero();
        cluster.submit(job(0, 15, 0));
        assertThat(hpc.wanted()).isEqualTo(1);
    }

    @Test
    void soAreThoseThatTurnTheJobAway() {
        hpc.terms.setInterchangeable(false);
        cluster.submit(job(0, 16, 0));
        comeAndGo(pilot -> pilot.unknownOwner = "ada");
        comeAndGo(pilot -> pilot.unknownOwner = "ada");
        assertThat(hpc.wanted()).isZero();
    }

    @Test
    void pilotThatRanTheJobOrWasNoLongerNeededIsNotHeldAgainstIt() {
        for (int round = 0; round < 3; round++) {
            long job = cluster.submit(job(0, 16, 0));
            FakeWorker needless = hpc.pilot(hpc.submit());
            cluster.cancel(job);
            hpc.end(hpc.join(needless));
        }
        cluster.submit(job(0, 16, 0).retries(1));
        for (int round = 0; round < 3; round++) {
            comeAndGo(pilot -> {});
        }
        assertThat(hpc.wanted()).isEqualTo(1);
    }

    @Test
    void blockedPilotDoesNotSetOffMore() {
        cluster.submit(job(0, 16, 0));
        FakeWorker pilot = hpc.pilot(hpc.submit());
        pilot.problem = "its disk is full";
        hpc.join(pilot);
        assertThat(hpc.wanted()).isZero();
    }

    private void comeAndGo(Consumer<FakeWorker> flaw) {
        assertThat(hpc.wanted()).isEqualTo(1);
        FakeWorker pilot = hpc.pilot(hpc.submit());
        flaw.accept(pilot);
        hpc.join(pilot);
        cluster.heartbeat();
        hpc.end(pilot);
    }

    private int minutesUntilOneIsWanted() {
        int seconds = 0;
        for (; hpc.wanted() == 0 && seconds < 3600; seconds += 5) {
            cluster.advance(ofSeconds(5));
        }
        return seconds / 60;
    }
}
