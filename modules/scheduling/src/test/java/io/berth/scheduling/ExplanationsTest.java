package io.berth.scheduling;

import static io.berth.scheduling.Draft.gpuMemory;
import static io.berth.scheduling.Draft.gpuSlot;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.Draft.job;
import static io.berth.scheduling.Refusals.refusalOf;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Timestamps;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.Explanation.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ExplanationsTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void busyJobLearnsWhoHoldsWhatItsPlaceAndItsStart() {
        cluster.join("a", 2);
        cluster.submit(job(1, 2, 4096).by("bob").walltime(ofHours(2)));
        cluster.submit(job(0.5, 1, 0).by("cy").array(7, 7, 1).walltime(ofHours(1)));
        cluster.submit(job(0, 1, 0).by("dee"));
        long job = cluster.submit(gpus(2));
        cluster.advance(ofMinutes(30));

        assertThat(cluster.why(job))
                .isEqualTo(Explanation.newBuilder()
                        .setVerdict(Verdict.BUSY)
                        .setReason("waiting for 2 GPUs (0 of 2 free) on a")
                        .addDetails("a cannot give 2 GPUs (0 of 2 free)")
                        .addDetails(
                                "job 1 of bob holds GPU 0, 2 CPUs, 4 GiB on a until 2030-01-01T02:00:00Z at the latest")
                        .addDetails(
                                "job 2.7 of cy holds 0.5 of GPU 1, 1 CPU on a until 2030-01-01T01:00:00Z at the latest")
                        .addDetails(
                                "its rank is 9.5: priority 10, plus 0.0 for ada's recent usage, less 0.5 for its age")
                        .addDetails("it holds the reservation on a, where no later job may delay it")
                        .setQueuePosition(1)
                        .setQueueLength(1)
                        .setEstimatedStart(Timestamps.ofMillis(afterStart(ofHours(2))))
                        .build());
    }

    @Test
    void placeAndEstimateCountTheJobsAheadAndComeTrue() {
        cluster.join("a", 1);
        Draft hour = gpus(1).walltime(ofHours(1));
        cluster.submit(hour);
        long job = cluster.submit(hour);
        cluster.submit(gpus(1).walltime(ofHours(1)).array(2).priority(0));
        cluster.submit(gpus(1).priority(20));
        cluster.submit(gpus(1).held());

        Explanation why = cluster.why(job);
        for (int ahead = 0; ahead < 3; ahead++) {
            cluster.advance(ofHours(1));
            cluster.finish(cluster.runningJobs().get(0));
        }

        assertThat(why).returns(2, Explanation::getQueuePosition).returns(3, Explanation::getQueueLength);
        assertThat(cluster.record(job).getStartTime()).isEqualTo(afterStart(ofHours(3)));
        assertThat(why.getEstimatedStart()).isEqualTo(Timestamps.ofMillis(afterStart(ofHours(3))));
    }

    @Test
    void thereIsNoEstimateBehindAJobWithNoWalltime() {
        cluster.join("a", 1);
        long running = cluster.submit(gpus(1));
        List<Long> waiting = cluster.submit(2, gpus(1));
        assertThat(cluster.why(waiting.get(0)).hasEstimatedStart()).isFalse();
        assertThat(cluster.why(waiting.get(0)).getDetailsList())
                .contains("job 1 of ada holds GPU 0, 0 CPUs on a, with no walltime");

        cluster.setWalltime(running, ofHours(1));

        assertThat(waiting).map(job -> cluster.why(job).hasEstimatedStart()).containsExactly(true, false);
    }

    @Test
    void estimateAllowsForAnArrayAheadThatRunsFewTasksAtOnce() {
        cluster.join("a", 4);
        cluster.submit(gpus(4).walltime(ofHours(1)));
        cluster.submit(gpus(1).array(100).atOnce(1).walltime(ofHours(1)));

        long job = cluster.submit(gpus(2));

        assertThat(cluster.why(job).getEstimatedStart()).isEqualTo(Timestamps.ofMillis(afterStart(ofHours(1))));
    }

    @Test
    void estimateIsGivenUpBehindAMillionTasksWhileThePlaceIsStillTold() {
        cluster.join("a", 1);
        cluster.submit(gpus(1).array(1_000_000).walltime(ofHours(1)));

        assertThat(cluster.why(cluster.submit(gpus(1))))
                .returns(2, Explanation::getQueuePosition)
                .returns(false, Explanation::hasEstimatedStart);
    }

    @Test
    void nearestOfSeveralBusyNodesIsNamed() {
        cluster.submit(gpus(4).only(cluster.join("a", 4)));
        cluster.submit(gpus(1).only(cluster.join("b", 4)));
        cluster.join("c", 2);

        assertThat(cluster.reason(cluster.submit(gpus(4))))
                .isEqualTo("waiting for 4 GPUs (3 of 4 free) on b, the nearest of 2 nodes that could take it");
    }

    @Test
    void eachClauseOfARequirementCountsTheNodesThatFailIt() {
        cluster.join("a", 0);
        cluster.join("b", 2);
        cluster.join("c", 8);

        Explanation why =
                cluster.why(cluster.submit(gpus(0).require("ad.gpu_count > 4 && ad.name != 'c' && ad.cpu_cores > 1")));

        assertThat(why.getVerdict()).isEqualTo(Verdict.NEVER_FITS);
        assertThat(why.getDetailsList())
                .containsExactly(
                        "ad.gpu_count > 4 fails on 2 of 3 nodes: a, b",
                        "ad.name != \"c\" fails on 1 of 3 nodes: c",
                        "ad.cpu_cores > 1 fails on 0 of 3 nodes");
    }

    @Test
    void jobThatCanNeverFitIsToldWhatItNeedsAndWhatThereIs() {
        assertThat(cluster.dryRun(gpus(0)).getReason()).isEqualTo("fits no node: none has joined yet");
        cluster.join(FakeWorker.of("a", 2).models("T4", "A100").gpuMemory(16, 40));
        cluster.join(new FakeWorker("b", 0, 32, 1024));

        assertThat(List.of(
                        gpus(3),
                        job(0, 33, 0),
                        job(0, 1, 32_768),
                        job(1, 16, 2048),
                        gpuMemory(80),
                        gpuSlot(),
                        gpus(2).model("a100"),
                        gpus(1).forceGpus(5),
                        gpus(1).require("ad.name == 'b'")))
                .map(cluster::dryRun)
                .allMatch(why -> why.getVerdict() == Verdict.NEVER_FITS && why.getQueuePosition() == 0)
                .map(Explanation::getReason)
                .containsExactly(
                        "fits no node: needs 3 GPUs, and the largest node has 2",
                        "fits no node: needs 33 CPUs, and the largest node has 32",
                        "fits no node: needs 32 GiB of memory, and the largest node has 16 GiB",
                        "fits no node: no one node has 1 GPU, 16 CPUs and 2 GiB of memory",
                        "fits no node: needs 80 GiB of a GPU, and the largest GPU has 40 GiB",
                        "fits no node: needs a GPU slot, and gpu_slots gives no GPU a slot",
                        "fits no node: needs 2 'a100' GPUs, and the largest node has 1 of those; the models are T4, A100",
                        "fits no node: needs 1 GPU (forced: 5), and the GPUs on offer are 0, 1",
                        "fits no node: needs 1 GPU, and the largest matching node has 0 GPUs");
    }

    @Test
    void jobForANodeThatIsGoneSaysSoAndBlamesNoRequirement() {
        cluster.join("a", 1);

        assertThat(cluster.dryRun(gpus(1).only(FakeWorker.of("b", 1))).getReason())
                .isEqualTo("fits no node: it must run on the node where it was submitted, which has no worker");
    }

    @Test
    void heldJobIsAlsoToldThatItWouldNotFit() {
        cluster.join("a", 1);

        assertThat(cluster.why(cluster.submit(gpus(2).held())).getDetailsList())
                .containsExactly("besides, it fits no node: needs 2 GPUs, and the largest node has 1");
    }

    @Test
    void jobThatRunsOrHasEndedHasNothingToExplain() {
        cluster.join("a", 2);
        List<Long> jobs = cluster.submit(2, gpus(1));
        cluster.finish(jobs.get(0));

        assertThat(jobs)
                .allMatch(job -> cluster.scheduler.explain(job, cluster.now).isEmpty());
    }

    @Test
    void dryRunSaysWhatTheSubmissionThenFinds() {
        cluster.join("a", 2);
        long holder = cluster.submit(gpus(1).walltime(ofHours(1)));
        cluster.submit(gpus(2).walltime(ofHours(1)));
        assertThat(cluster.dryRun(gpus(1).walltime(ofMinutes(5))))
                .returns(Verdict.NOT_WAITING, Explanation::getVerdict)
                .returns("would start at once", Explanation::getReason);

        for (Draft draft :
                List.of(gpus(1), gpus(2), gpus(3), gpus(0).held(), gpus(0).after(holder), gpus(0).delay(ofHours(1)))) {
            Explanation foretold = cluster.dryRun(draft);
            assertThat(cluster.why(cluster.submit(draft))).isEqualTo(foretold);
        }
    }

    @Test
    void dryRunOfAJobThatWouldGoFirstSaysThatItWouldHoldTheReservation() {
        cluster.join("a", 2);
        cluster.submit(gpus(1));
        cluster.submit(gpus(2));

        Explanation foretold = cluster.dryRun(gpus(2).priority(0));

        assertThat(cluster.why(cluster.submit(gpus(2).priority(0)))).isEqualTo(foretold);
    }

    @Test
    void dryRunForetellsAFailedParent() {
        long parent = cluster.submit(gpus(0));
        cluster.cancel(parent);

        assertThat(cluster.dryRun(gpus(0).after(parent)).getReason())
                .isEqualTo("would fail at once: job 1, which it depends on, was cancelled");
    }

    @Test
    void dryRunIsRefusedByAFullQueueAsTheSubmissionWouldBe() {
        FakeCluster small = new FakeCluster(Map.of("MAX_QUEUE_SIZE", "1"));
        small.join("a", 1);
        small.submit(2, gpus(1));

        assertThat(refusalOf(() -> small.dryRun(gpus(0)))).isEqualTo(refusalOf(() -> small.submit(gpus(0))));
    }

    @Test
    void dryRunLeavesNoTrace() {
        cluster.join("a", 1);

        cluster.dryRun(gpus(1).by("bob"));

        assertThat(cluster.scheduler.usage(cluster.now)).isEmpty();
        assertThat(cluster.disk.jobs).isEmpty();
        assertThat(cluster.submit(gpus(1))).isEqualTo(1);
    }

    private static long afterStart(Duration time) {
        return FakeCluster.START.plus(time).toEpochMilli();
    }
}
