package io.berth.scheduling;

import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpuMemory;
import static io.berth.scheduling.Draft.gpuSlot;
import static io.berth.scheduling.Draft.gpus;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Explanation;
import io.berth.api.v1.Explanation.Verdict;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.Usage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CapsTest {
    @ParameterizedTest
    @ValueSource(strings = {"USER_JOBS", "USER_GPUS"})
    void userWithACapOfTwoNeverHoldsThreeAndBlocksNobody(String cap) {
        FakeCluster cluster = new FakeCluster(Map.of(cap, "2"));
        cluster.join("a", 4);
        List<Long> flood = cluster.submit(100, gpus(1).priority(0));

        assertThat(cluster.state(cluster.submit(gpus(2).by("bob").priority(100))))
                .isEqualTo(RUNNING);
        cluster.finish(101);
        cluster.restart();

        for (int next = 0; next < 99; next++) {
            assertThat(cluster.runningJobs()).isEqualTo(flood.subList(next, next + 2));
            cluster.finish(flood.get(next));
        }
    }

    @Test
    void largeJobOfACappedUserIsNotStarvedByTheirOwnLaterSmallOnes() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_GPUS", "2"));
        cluster.join("a", 4);
        List<Long> ahead = cluster.submit(2, gpus(1));
        long large = cluster.submit(gpus(2));
        List<Long> later = cluster.submit(10, gpus(1));

        cluster.finish(ahead.get(0));
        assertThat(cluster.reason(later.get(0)))
                .isEqualTo("waiting behind ada's job 3, for which the room under user_gpus is kept");
        long others = cluster.submit(gpus(1).by("bob").priority(100));
        cluster.finish(ahead.get(1));

        assertThat(cluster.runningJobs()).containsExactly(others, large);
    }

    @Test
    void gangWithTooFewNodesKeepsNoRoomUnderItsUsersCap() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_GPUS", "2"));
        cluster.join("a", 4);
        cluster.submit(gpus(1).gang(2));

        long later = cluster.submit(gpus(1));

        assertThat(cluster.runningJobs()).containsExactly(later);
    }

    @Test
    void overrideReplacesTheDefaultForItsUserAlone() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_JOBS_DEFAULT", "3", "USER_JOBS_OVERRIDE_GUEST", "1"));
        cluster.join("a", 0);

        cluster.submit(gpus(0).array(9));
        long guests = cluster.submit(gpus(0).array(9).by("guest"));

        assertThat(cluster.usage("ada")).returns(3, Usage::getRunningTasks).returns(3, Usage::getMaxRunningTasks);
        assertThat(cluster.why(guests))
                .returns(Verdict.CAPPED, Explanation::getVerdict)
                .returns(
                        "waiting for guest's other jobs: 1 task running, and user_jobs allows 1",
                        Explanation::getReason);
    }

    @Test
    void gpuCapAddsUpSharesAndLeavesCpuJobsAlone() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_GPUS", "1"));
        cluster.join("a", 4);

        List<Long> halves = cluster.submit(3, gpus(0.5));

        assertThat(cluster.reason(halves.get(2)))
                .isEqualTo("waiting for ada's other jobs: 1 GPU held, and user_gpus allows 1");
        assertThat(cluster.state(cluster.submit(gpus(0)))).isEqualTo(RUNNING);
    }

    @Test
    void roomUnderTheCapIsUsedOnANodeOtherThanTheOneThatWasFreed() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_JOBS", "1"));
        long first = cluster.submit(gpus(1).only(cluster.join("a", 1)));
        long second = cluster.submit(gpus(1).only(cluster.join("b", 1)));

        cluster.finish(first);

        assertThat(cluster.runningJobs()).containsExactly(second);
    }

    @Test
    void jobLargerThanTheCapIsWarnedAboutAndReservesNothing() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_GPUS", "2"));
        cluster.join("a", 4);

        SubmitResponse response = cluster.send(gpus(3).priority(0));

        assertThat(response.getWarningsList())
                .containsExactly("job 1 cannot start: it takes 3 GPUs, and user_gpus lets ada hold 2."
                        + " It will wait until that changes.");
        assertThat(cluster.why(1).getVerdict()).isEqualTo(Verdict.NEVER_FITS);
        assertThat(cluster.states(List.of(cluster.submit(gpus(2)), cluster.submit(gpus(2).by("bob")))))
                .containsOnly(RUNNING);
    }

    @Test
    void cardsThatAnExclusiveJobIdlesCountAgainstTheCap() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_GPUS", "2"));
        cluster.join("a", 4);
        long job = cluster.submit(gpus(1).exclusive());
        assertThat(cluster.reason(job)).isEqualTo("cannot start: it takes 4 GPUs, and user_gpus lets ada hold 2");

        cluster.join("b", 2);

        assertThat(cluster.nodeOf(job)).isEqualTo("b");
    }

    @Test
    void slotJobTakesASmallerSlotWhenTheLeastLoadedCardWouldBreakTheCap() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_GPUS", "1"));
        cluster.join(FakeWorker.of("a", 2).slots(2, 1));

        cluster.submit(3, gpuSlot());

        assertThat(cluster.runningJobs()).flatMap(cluster::gpusOf).containsExactly(0, 0);
    }

    @Test
    void memoryJobTakesALargerCardWhereItsShareIsWithinTheCap() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_GPUS", "1"));
        cluster.join(FakeWorker.of("a", 2).gpuMemory(12, 48));

        cluster.submit(3, gpuMemory(8));

        assertThat(cluster.runningJobs()).flatMap(cluster::gpusOf).containsExactly(0, 1, 1);
    }

    @Test
    void jobWhoseOnlyFreeCardWouldBreakTheCapSaysSoAndBlocksNobody() {
        FakeCluster cluster = new FakeCluster(Map.of("USER_GPUS", "1"));
        cluster.join(FakeWorker.of("a", 2).slots(2, 1));
        cluster.submit(gpuSlot().forceGpus(0));
        cluster.submit(gpuSlot().forceGpus(0).by("bob"));

        long capped = cluster.submit(gpuSlot().priority(0));

        assertThat(cluster.why(capped))
                .returns("waiting for ada's other jobs: 0.5 GPUs held, and user_gpus allows 1", Explanation::getReason)
                .returns(Verdict.CAPPED, Explanation::getVerdict);
        assertThat(cluster.state(cluster.submit(gpus(1).by("cy")))).isEqualTo(RUNNING);
    }
}
