package io.berth.scheduling;

import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpuMemory;
import static io.berth.scheduling.Draft.gpuSlot;
import static io.berth.scheduling.Draft.gpus;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class GpuSharingTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void exactlyThreeJobsOfEightGibibytesShareACardOfTwentyFour() {
        cluster.join(FakeWorker.of("a", 1).gpuMemory(24));

        List<Long> jobs = cluster.submit(5, gpuMemory(8));

        assertThat(cluster.states(jobs)).containsExactly(RUNNING, RUNNING, RUNNING, QUEUED, QUEUED);
        assertThat(cluster.reason(jobs.get(3))).isEqualTo("waiting for 8 GiB of a GPU (at most 0 MiB free) on a");
    }

    @Test
    void fourQuartersShareACardAndAWholeCardJobNeverOverlapsThem() {
        cluster.join("a", 1);
        List<Long> quarters = cluster.submit(5, gpus(0.25));
        long whole = cluster.submit(gpus(1));
        assertThat(cluster.runningJobs()).isEqualTo(quarters.subList(0, 4));

        for (long quarter : quarters) {
            assertThat(cluster.state(whole)).isEqualTo(QUEUED);
            cluster.finish(quarter);
        }
        cluster.submit(gpus(0.25));

        assertThat(cluster.runningJobs()).containsExactly(whole);
    }

    @Test
    void fractionsMemoryAndSlotsAreSharesOfTheSameCard() {
        cluster.join(FakeWorker.of("a", 1).gpuMemory(24).slots(4));
        List<Long> sharers =
                List.of(cluster.submit(gpus(0.25)), cluster.submit(gpuMemory(12)), cluster.submit(gpuSlot()));

        cluster.submit(gpus(0.01));
        cluster.submit(gpuMemory(1));
        cluster.submit(gpuSlot());

        assertThat(cluster.runningJobs()).isEqualTo(sharers);
    }

    @Test
    void shareByMemoryGoesToACardThatIsLargeEnough() {
        cluster.join(FakeWorker.of("a", 2).gpuMemory(12, 48));

        assertThat(cluster.gpusOf(cluster.submit(gpuMemory(16)))).containsExactly(1);
    }

    @Test
    void slotsOfTwoOneAndThreeRunExactlySixOnTheLeastLoadedCardFirst() {
        cluster.join(FakeWorker.of("a", 3).slots(2, 1, 3));

        List<Long> jobs = cluster.submit(8, gpuSlot());

        assertThat(cluster.runningJobs()).flatMap(cluster::gpusOf).containsExactly(0, 1, 2, 2, 0, 2);
        assertThat(cluster.reason(jobs.get(6))).isEqualTo("waiting for a GPU slot (0 of 6 free) on a");
        cluster.finish(jobs.get(1));
        assertThat(cluster.gpusOf(jobs.get(6))).containsExactly(1);
        assertThat(cluster.running()).hasSize(6);
    }

    @Test
    void slotJobsSpreadOverNodesAndPassOverACardWithNoSlots() {
        cluster.join(FakeWorker.of("a", 2).slots(0, 2));
        cluster.join(FakeWorker.of("b", 1).slots(2));

        List<Long> jobs = cluster.submit(5, gpuSlot());

        assertThat(jobs.subList(0, 2)).map(cluster::nodeOf).containsExactlyInAnyOrder("a", "b");
        assertThat(cluster.state(jobs.get(4))).isEqualTo(QUEUED);
    }

    @Test
    void modelIsChosenByPartOfItsName() {
        cluster.join(FakeWorker.of("a", 3).models("Tesla T4", "NVIDIA A100-SXM4", "NVIDIA A100-PCIE"));

        long pair = cluster.submit(gpus(2).model("a100"));
        long third = cluster.submit(gpus(1).model("a100"));

        assertThat(cluster.gpusOf(pair)).containsExactly(1, 2);
        assertThat(cluster.reason(third)).isEqualTo("waiting for 1 'a100' GPU (0 of 2 free) on a");
        assertThat(cluster.gpusOf(cluster.submit(gpus(1)))).containsExactly(0);
    }

    @Test
    void modelMayBeSpelledAsSlurmSpellsIt() {
        cluster.join(FakeWorker.of("a", 2).models("Tesla T4", "NVIDIA GeForce RTX 3090"));

        assertThat(cluster.gpusOf(cluster.submit(gpus(1).model("rtx_3090")))).containsExactly(1);
    }

    @Test
    void preferredGpusAreTakenWhileFreeAndThenAnyOther() {
        cluster.join("a", 4);

        List<Long> jobs = cluster.submit(3, gpus(1).preferGpus(3, 1));

        assertThat(jobs).flatMap(cluster::gpusOf).containsExactly(3, 1, 0);
    }

    @Test
    void forcedGpusAreWaitedForWhileOthersServeOtherJobs() {
        cluster.join("a", 4);
        long holder = cluster.submit(gpus(1).forceGpus(3));
        long pair = cluster.submit(gpus(2).forceGpus(1, 3));
        assertThat(cluster.reason(pair)).isEqualTo("waiting for 2 GPUs (forced: 1,3) (1 of 2 free) on a");

        cluster.submit(3, gpus(1));
        assertThat(cluster.runningJobs()).flatMap(cluster::gpusOf).containsExactly(3, 0, 2);
        cluster.finish(holder);

        assertThat(cluster.gpusOf(pair)).containsExactly(1, 3);
    }

    @Test
    void forcedGpuIsAmongThoseOfALargerJob() {
        cluster.join("a", 4);

        assertThat(cluster.gpusOf(cluster.submit(gpus(2).forceGpus(3)))).containsExactlyInAnyOrder(3, 0);
    }

    @Test
    void onlyAllowedCardsAreUsed() {
        cluster.join(FakeWorker.of("a", 4).allow(2, 3));

        List<Long> jobs = cluster.submit(3, gpus(1));

        assertThat(cluster.runningJobs()).flatMap(cluster::gpusOf).containsExactly(2, 3);
        assertThat(cluster.reason(jobs.get(2))).isEqualTo("waiting for 1 GPU (0 of 2 free) on a");
    }

    @Test
    void exclusiveJobWaitsForAnEmptyNodeAndKeepsItToItself() {
        cluster.join("a", 2);
        long before = cluster.submit(gpus(0));
        long exclusive = cluster.submit(gpus(1).exclusive());
        long behind = cluster.submit(gpus(0));
        assertThat(cluster.reason(exclusive)).isEqualTo("waiting for the whole node (1 task running) on a");

        cluster.finish(before);
        assertThat(cluster.reason(behind)).isEqualTo("waiting for an exclusive job to end (1 task running) on a");
        cluster.finish(exclusive);

        assertThat(cluster.startOrder).containsExactly(before, exclusive, behind);
    }

    @Test
    void maxJobsOfOneRunsOneJobToANode() {
        cluster.join(FakeWorker.of("a", 4).maxJobs(1));
        List<Long> jobs = cluster.submit(3, gpus(0));
        assertThat(cluster.reason(jobs.get(1)))
                .isEqualTo("waiting for a turn (1 task running, and max_jobs is 1) on a");

        cluster.finish(jobs.get(0));

        assertThat(cluster.states(jobs)).containsExactly(COMPLETED, RUNNING, QUEUED);
    }

    @Test
    void preferredNodeIsUsedWhileItHasRoomAndThenAnyOther() {
        cluster.join("a", 1);
        cluster.join("b", 2);

        List<Long> jobs = cluster.submit(3, gpus(1).prefer("ad.name == 'b'"));

        assertThat(jobs).map(cluster::nodeOf).containsExactly("b", "b", "a");
    }

    @Test
    void jobForOneNodeWaitsThereThoughAnotherIsIdle() {
        cluster.join("a", 1);
        FakeWorker here = cluster.join("b", 1);

        List<Long> jobs = cluster.submit(2, gpus(1).only(here));

        assertThat(cluster.nodeOf(jobs.get(0))).isEqualTo("b");
        assertThat(cluster.reason(jobs.get(1))).isEqualTo("waiting for 1 GPU (0 of 1 free) on b");
    }
}
