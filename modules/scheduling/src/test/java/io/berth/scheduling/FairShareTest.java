package io.berth.scheduling;

import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.Draft.job;
import static io.berth.scheduling.FakeCluster.code;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.berth.api.Ids;
import io.berth.api.v1.Usage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FairShareTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void secondUserGetsTheNextFreeGpuFromOneWhoQueuedAHundred() {
        cluster.join("a", 4);
        List<Long> flood = cluster.submit(100, gpus(1));
        cluster.advance(ofMinutes(10));
        long newcomer = cluster.submit(gpus(1).by("bob"));

        cluster.finish(flood.get(0));

        assertThat(cluster.state(newcomer)).isEqualTo(RUNNING);
    }

    @Test
    void usersTakeTurnsWithinOneDecisionSinceRunningJobsCountAtOnce() {
        List<Long> adas = cluster.submit(6, gpus(1));
        List<Long> bobs = cluster.submit(6, gpus(1).by("bob"));

        cluster.join("a", 4);

        assertThat(cluster.startOrder).containsExactly(adas.get(0), bobs.get(0), adas.get(1), bobs.get(1));
    }

    @Test
    void usageIsWeightedByGpus() {
        cluster.join("a", 5);
        cluster.submit(job(4, 1, 0));
        cluster.submit(job(1, 4, 0).by("bob"));
        cluster.advance(ofHours(1));
        cluster.finishAll();
        long blocker = cluster.submit(gpus(5).by("cy"));
        cluster.submit(gpus(5));
        long bobs = cluster.submit(gpus(5).by("bob"));

        cluster.finish(blocker);

        assertThat(cluster.runningJobs()).containsExactly(bobs);
    }

    @Test
    void usageReportsWhatRunsNowWithItsHoursSoFar() {
        cluster.join("a", 2);
        cluster.submit(job(0.5, 3, 0));
        cluster.submit(gpus(2));

        cluster.advance(ofHours(2));

        assertThat(cluster.usage("ada"))
                .returns(1.0, Usage::getGpuHours)
                .returns(6.0, Usage::getCpuHours)
                .returns(1, Usage::getRunningTasks)
                .returns(0.5, Usage::getRunningGpus)
                .returns(1, Usage::getWaitingJobs)
                .returns(false, Usage::hasMaxRunningGpus);
    }

    @Test
    void exclusiveJobPaysForTheCardsThatItIdles() {
        cluster.join("a", 4);
        cluster.submit(gpus(1).exclusive());

        cluster.advance(ofHours(1));

        assertThat(cluster.usage("ada")).returns(4.0, Usage::getGpuHours).returns(8.0, Usage::getCpuHours);
    }

    @Test
    void recentUsageHalvesInAWeekWhileTheTotalStays() {
        cluster.join("a", 1);
        long job = cluster.submit(gpus(1));
        cluster.advance(ofHours(1));
        cluster.finish(job);
        Usage fresh = cluster.usage("ada");

        cluster.advance(ofDays(7));

        assertThat(fresh.getRecentHours()).isBetween(0.98, 1.0);
        assertThat(cluster.usage("ada").getRecentHours()).isCloseTo(fresh.getRecentHours() / 2, within(1e-9));
        assertThat(cluster.usage("ada").getPenalty()).isPositive().isLessThan(fresh.getPenalty());
        assertThat(cluster.usage("ada").getGpuHours()).isEqualTo(1);
    }

    @Test
    void usageOfEndedJobsStillOrdersTheQueueAfterARestart() {
        cluster.join("a", 1);
        long past = cluster.submit(gpus(1));
        cluster.advance(ofHours(3));
        cluster.finish(past);
        long blocker = cluster.submit(gpus(1).by("cy"));

        cluster.restart();
        cluster.submit(gpus(1));
        long bobs = cluster.submit(gpus(1).by("bob"));
        cluster.finish(blocker);

        assertThat(cluster.runningJobs()).containsExactly(bobs);
    }

    @Test
    void downtimeIsChargedOnlyForAsLongAsEachJobReallyRan() {
        FakeWorker worker = cluster.join("a", 2);
        long brief = cluster.submit(gpus(1));
        cluster.submit(gpus(1).by("bob"));
        cluster.advance(ofHours(1));
        worker.end(Ids.attempt(brief, 0, 1), code(0), cluster.now);

        cluster.restartAfter(ofHours(9));

        assertThat(cluster.usage("ada").getGpuHours()).isCloseTo(1, within(1e-9));
        assertThat(cluster.usage("ada").getRecentHours()).isCloseTo(Math.pow(0.5, 9.5 / 168), within(1e-3));
        assertThat(cluster.usage("bob").getGpuHours()).isCloseTo(10, within(1e-9));
    }

    @Test
    void weightOfZeroMakesItFirstComeFirstServed() {
        FakeCluster plain = new FakeCluster(Map.of("FAIR_SHARE_WEIGHT", "0"));
        List<Long> adas = plain.submit(2, gpus(1));
        plain.submit(gpus(1).by("bob"));

        plain.join("a", 2);

        assertThat(plain.startOrder).isEqualTo(adas);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ada", "bob"})
    void ageLetsAJobOvertakeAnEndlessStreamOfMoreUrgentOnes(String rival) {
        FakeCluster aged = new FakeCluster(Map.of("FAIR_SHARE_WEIGHT", "0"));
        aged.join("a", 1);
        long running = aged.submit(gpus(1).by(rival));
        long patient = aged.submit(gpus(1).priority(13));

        while (aged.state(patient) == QUEUED && aged.startOrder.size() < 100) {
            aged.advance(ofMinutes(25));
            long next = aged.submit(gpus(1).by(rival));
            aged.finish(running);
            running = next;
        }

        assertThat(aged.record(patient).getStartTime() - aged.record(patient).getSubmitTime())
                .isBetween(ofHours(3).toMillis(), ofHours(4).toMillis());
    }

    @Test
    void timeSpentHeldOrDelayedIsNotAge() {
        cluster.join("a", 1);
        long blocker = cluster.submit(gpus(1).by("cy"));
        long held = cluster.submit(gpus(1).held());
        long delayed = cluster.submit(gpus(1).delay(ofHours(5)));
        cluster.advance(ofHours(4));
        long ready = cluster.submit(gpus(1));
        cluster.advance(ofHours(2));

        cluster.release(held);
        cluster.finishAll();

        assertThat(cluster.startOrder).containsExactly(blocker, ready, delayed, held);
    }
}
