package io.berth.scheduling;

import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.Draft.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void lowerPriorityNumbersRunFirstThenOlderJobsWhateverTheirShape() {
        cluster.join("a", 1);
        long first = cluster.submit(gpus(1));
        long older = cluster.submit(job(1, 1, 0));
        long newer = cluster.submit(gpus(1));
        long urgent = cluster.submit(job(1, 2, 0).priority(1));

        cluster.finish(first);
        cluster.finish(urgent);
        cluster.finish(older);

        assertThat(cluster.startOrder).containsExactly(first, urgent, older, newer);
    }

    @Test
    void theFreedGpuIsTheOneHandedOn() {
        cluster.join("a", 3);
        cluster.submit(gpus(1));
        long middle = cluster.submit(gpus(1));
        cluster.submit(gpus(1));
        long next = cluster.submit(gpus(1));

        cluster.finish(middle);

        assertThat(cluster.gpusOf(next)).containsExactly(1);
    }

    @Test
    void cpusAndMemoryAreCounted() {
        cluster.join("a", 0);
        cluster.submit(job(0, 7.5, 12_288));

        long both = cluster.submit(job(0, 1, 8192));

        assertThat(cluster.reason(both))
                .isEqualTo("waiting for 1 CPU (0.5 of 8 free) and 8 GiB of memory (4 GiB of 16 GiB free) on a");
        assertThat(cluster.state(cluster.submit(job(0, 0.5, 4096)))).isEqualTo(RUNNING);
        assertThat(cluster.state(cluster.submit(job(0, 0, 0)))).isEqualTo(RUNNING);
    }

    @Test
    void jobTooLargeForEveryNodeIsAcceptedWithBothNumbersAndRunsWhenOneJoins() {
        cluster.join("a", 8);

        assertThat(cluster.send(gpus(9)).getWarningsList())
                .singleElement()
                .asString()
                .contains("needs 9 GPUs, and the largest node has 8");
        cluster.join("b", 16);

        assertThat(cluster.lastAttempt(1).getNode()).isEqualTo("b");
    }

    @Test
    void requirementIsJudgedAgainWhenTheAdChanges() {
        FakeWorker worker = cluster.join("a", 0);
        long labelled = cluster.submit(gpus(0).require("ad.labels.rack == 'a1'"));
        long roomy = cluster.submit(gpus(0).require("ad.available_mem_mb > 100"));
        assertThat(cluster.reason(labelled))
                .isEqualTo("fits no node: the requirement ad.labels.rack == 'a1' is met by 0 of 1 node");

        worker.sample.setAvailableMemoryMb(200);
        cluster.report(worker, false);
        assertThat(cluster.startOrder).containsExactly(roomy);

        worker.offer.getAdBuilder().putLabels("rack", "a1");
        cluster.report(worker, false);
        assertThat(cluster.startOrder).containsExactly(roomy, labelled);
    }

    @Test
    void unreadableGpusHoldBackOnlyGpuJobs() {
        FakeWorker worker = cluster.join("a", 1);
        worker.sample.setGpuProblem("nvidia-smi does not answer");
        cluster.report(worker, false);

        long gpuJob = cluster.submit(gpus(1));
        assertThat(cluster.reason(gpuJob)).isEqualTo("waiting for a: nvidia-smi does not answer");
        assertThat(cluster.state(cluster.submit(gpus(0)))).isEqualTo(RUNNING);

        worker.sample.clearGpuProblem();
        cluster.report(worker, false);
        assertThat(cluster.state(gpuJob)).isEqualTo(RUNNING);
    }

    @Test
    void drainingNodeStartsNothing() {
        FakeWorker worker = cluster.join("a", 1);
        long running = cluster.submit(gpus(1));
        long waiting = cluster.submit(gpus(1));
        worker.draining = true;

        cluster.finish(running);

        assertThat(cluster.reason(waiting)).isEqualTo("waiting for a: it is stopping");
    }

    @Test
    void gangStartsWholeOrNotAtAll() {
        cluster.join("a", 1);
        cluster.join("b", 1);
        long blocker = cluster.submit(gpus(1));
        long gang = cluster.submit(gpus(1).gang(2));
        assertThat(cluster.state(gang)).isEqualTo(QUEUED);

        cluster.finish(blocker);
        cluster.heartbeat();

        assertThat(cluster.workers)
                .allSatisfy(worker -> assertThat(worker.running())
                        .singleElement()
                        .matches(status -> status.getId().getJob() == gang));
    }

    @Test
    void idsBeginAtFirstJobIdAndGoOnAfterARestart() {
        FakeCluster numbered = new FakeCluster(Map.of("FIRST_JOB_ID", "10000001"));

        assertThat(numbered.submit(gpus(1))).isEqualTo(10_000_001);
        numbered.restart();
        assertThat(numbered.submit(gpus(1))).isEqualTo(10_000_002);
    }

    @Test
    void fullQueueRefusesWithoutUsingAnId() {
        FakeCluster small = new FakeCluster(Map.of("MAX_QUEUE_SIZE", "2"));
        small.join("a", 1);
        long running = small.submit(gpus(1));
        small.submit(gpus(1));
        small.submit(gpus(1));

        assertThatThrownBy(() -> small.submit(gpus(1)))
                .hasMessageContainingAll("QUEUE_FULL", "2 waiting jobs", "max_queue_size");
        small.finish(running);

        assertThat(small.submit(gpus(1))).isEqualTo(4);
    }
}
