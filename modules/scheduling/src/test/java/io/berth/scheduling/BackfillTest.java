package io.berth.scheduling;

import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.Draft.job;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackfillTest {
    private final FakeCluster cluster = new FakeCluster();

    @ParameterizedTest
    @CsvSource({"0, 0, ada", "0, 0, bob", "60, 60, ada", "60, 60, bob", "0, 60, ada", "60, 0, ada"})
    void eightGpuJobStartsOnceThoseAheadEndDespiteEndlessSmallOnes(int aheadMinutes, int laterMinutes, String rival) {
        cluster.join("a", 8);
        List<Long> ahead = cluster.submit(8, gpus(1).by(rival).walltime(ofMinutes(aheadMinutes)));
        long large = cluster.submit(gpus(8));

        for (long job : ahead) {
            cluster.advance(ofMinutes(5));
            cluster.submit(3, gpus(1).by(rival).walltime(ofMinutes(laterMinutes)));
            cluster.finish(job);
        }

        assertThat(cluster.runningJobs()).containsExactly(large);
    }

    @Test
    void onlyAJobThatEndsByTheReservedStartFillsTheGap() {
        cluster.join("a", 4);
        long holder = cluster.submit(gpus(1).walltime(ofHours(1)));
        long large = cluster.submit(gpus(4));
        cluster.advance(ofMinutes(20));

        long endless = cluster.submit(gpus(1));
        cluster.submit(gpus(1).walltime(ofMinutes(41)));
        long justInTime = cluster.submit(gpus(1).walltime(ofMinutes(40)));

        assertThat(cluster.runningJobs()).containsExactly(holder, justInTime);
        assertThat(cluster.reason(endless))
                .isEqualTo("waiting behind job 2, for which the free room on a is reserved from 2030-01-01T01:00:00Z");
        cluster.finish(holder);
        cluster.finish(justInTime);
        assertThat(cluster.runningJobs()).containsExactly(large);
    }

    @Test
    void longJobMayTakeWhatTheBlockedOneWillNotNeed() {
        cluster.join("a", 4);
        long holder = cluster.submit(gpus(2).walltime(ofHours(1)));
        long large = cluster.submit(gpus(3));

        List<Long> small = cluster.submit(2, gpus(1));
        assertThat(cluster.states(small)).containsExactly(RUNNING, QUEUED);
        cluster.finish(holder);

        assertThat(cluster.state(large)).isEqualTo(RUNNING);
    }

    @Test
    void withoutWalltimesCpuJobsFillInButLeaveTheBlockedJobItsCpus() {
        cluster.join("a", 2);
        long holder = cluster.submit(job(1, 1, 0));
        long large = cluster.submit(job(2, 4, 0));

        List<Long> cpuJobs = cluster.submit(3, job(0, 2, 0));
        long brief = cluster.submit(gpus(1).walltime(ofSeconds(1)));

        assertThat(cluster.states(cpuJobs)).containsExactly(RUNNING, RUNNING, QUEUED);
        assertThat(cluster.reason(brief)).isEqualTo("waiting behind job 2, for which the free room on a is reserved");
        cluster.finish(holder);
        assertThat(cluster.state(large)).isEqualTo(RUNNING);
    }

    @Test
    void onlyTheNodeThatOpensSoonestIsReserved() {
        cluster.submit(gpus(1).walltime(ofHours(9)).only(cluster.join("a", 2)));
        cluster.submit(gpus(1).walltime(ofHours(1)).only(cluster.join("b", 2)));
        cluster.submit(gpus(2));

        cluster.submit(2, gpus(1));

        assertThat(cluster.runningJobs()).map(cluster::nodeOf).containsExactly("a", "a", "b");
    }

    @Test
    void sharesDoNotKeepAWholeCardJobOutForEver() {
        cluster.join("a", 1);
        List<Long> ahead = cluster.submit(2, gpus(0.5));
        long whole = cluster.submit(gpus(1));
        cluster.submit(10, gpus(0.25));

        ahead.forEach(cluster::finish);

        assertThat(cluster.runningJobs()).containsExactly(whole);
    }

    @Test
    void jobThatCanNeverFitReservesNothing() {
        cluster.join("a", 2);
        cluster.submit(gpus(3).priority(0));
        cluster.submit(gpus(2).require("ad.name == 'b'").priority(0));
        cluster.submit(job(2, 9, 0).priority(0));

        assertThat(cluster.states(cluster.submit(2, gpus(1)))).containsOnly(RUNNING);
    }

    @Test
    void jobThatIsNotReadyReservesNothing() {
        cluster.join("a", 2);
        long holder = cluster.submit(gpus(1));
        cluster.submit(gpus(2).held());
        cluster.submit(gpus(2).delay(ofHours(1)));
        cluster.submit(gpus(2).after(holder));

        assertThat(cluster.state(cluster.submit(gpus(1)))).isEqualTo(RUNNING);
    }

    @ParameterizedTest
    @ValueSource(strings = {"cancel", "hold", "demote", "other node", "longer holder", "shorter filler"})
    void roomThatWasKeptIdleIsUsedAsSoonAsTheReasonGoes(String change) {
        cluster.join("a", 2);
        long holder = cluster.submit(gpus(1).walltime(ofHours(1)));
        long large = cluster.submit(gpus(2));
        long small = cluster.submit(gpus(1).walltime(ofHours(2)));
        assertThat(cluster.state(small)).isEqualTo(QUEUED);

        switch (change) {
            case "cancel" -> cluster.cancel(large);
            case "hold" -> cluster.hold(large);
            case "demote" -> cluster.setPriority(large, 11);
            case "other node" -> cluster.join("b", 2);
            case "longer holder" -> cluster.setWalltime(holder, ofHours(3));
            default -> cluster.setWalltime(small, ofMinutes(30));
        }

        assertThat(cluster.state(small)).isEqualTo(RUNNING);
    }

    @Test
    void roomIsNotKeptIdleForAJobThatItsUsersOwnBackfillHasJustPutBehind() {
        FakeWorker worker = cluster.join("a", 2);
        cluster.submit(gpus(1).by("cy"));
        worker.problem = "sick";
        cluster.report(worker, false);
        cluster.submit(gpus(2));
        long bobs = cluster.submit(gpus(1).by("bob").priority(11));
        cluster.submit(job(0, 8, 0).priority(12));

        worker.problem = "";
        cluster.report(worker, false);

        assertThat(cluster.state(bobs)).isEqualTo(RUNNING);
    }

    @Test
    void reservationHoldsThroughARestart() {
        cluster.join("a", 2);
        long holder = cluster.submit(gpus(1));
        cluster.submit(gpus(2));
        cluster.submit(gpus(1));

        cluster.restart();

        assertThat(cluster.runningJobs()).containsExactly(holder);
    }

    @Test
    void holderThatOutlivesItsWalltimeLetsNobodyJumpIn() {
        cluster.join("a", 2);
        long holder = cluster.submit(gpus(1).walltime(ofMinutes(1)));
        cluster.submit(gpus(2));
        cluster.advance(ofMinutes(2));

        cluster.submit(gpus(1).walltime(ofSeconds(1)));

        assertThat(cluster.runningJobs()).containsExactly(holder);
    }
}
