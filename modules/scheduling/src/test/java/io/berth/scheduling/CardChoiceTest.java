package io.berth.scheduling;

import static io.berth.scheduling.Draft.gpus;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.GpuShare;
import io.berth.scheduling.jobs.TaskRecords;
import org.junit.jupiter.api.Test;

class CardChoiceTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void jobGetsCardsOfOneVendor() {
        cluster.join(
                FakeWorker.of("a", 4).vendors("nvidia", "amd", "amd", "nvidia").models("A", "B", "B", "A"));
        long single = cluster.submit(gpus(1));
        long pair = cluster.submit(gpus(2));
        long tooMany = cluster.submit(gpus(3));

        assertThat(cluster.gpusOf(single)).containsExactly(0);
        assertThat(cluster.gpusOf(pair)).containsExactly(1, 2);
        assertThat(cluster.reason(tooMany))
                .isEqualTo("fits no node: needs 3 GPUs, and they must be of one vendor; the models are A, B");
    }

    @Test
    void vendorIsChosenByRequirementOrInPlaceOfAModel() {
        cluster.join(FakeWorker.of("a", 3).vendors("nvidia", "amd", "amd"));
        assertThat(cluster.gpusOf(cluster.submit(gpus(1).vendor("amd")))).containsExactly(1);
        assertThat(cluster.gpusOf(cluster.submit(gpus(1).model("amd")))).containsExactly(2);
        assertThat(cluster.reason(cluster.submit(gpus(1).vendor("amd"))))
                .isEqualTo("waiting for 1 'amd' GPU (0 of 2 free) on a");
    }

    @Test
    void pairGetsTheLinkedCardsAndKeepsThoseThatItNames() {
        cluster.join(FakeWorker.of("a", 6).link(1, 3, 40).link(2, 5, 20).link(0, 1, 2));
        assertThat(cluster.gpusOf(cluster.submit(gpus(2).preferGpus(5)))).containsExactly(5, 2);
        assertThat(cluster.gpusOf(cluster.submit(gpus(2)))).containsExactly(1, 3);
        assertThat(cluster.gpusOf(cluster.submit(gpus(2)))).containsExactly(0, 4);
    }

    @Test
    void weakestLinkCountsBeforeTheSum() {
        cluster.join(FakeWorker.of("a", 6)
                .link(0, 1, 100)
                .link(1, 2, 100)
                .link(3, 4, 10)
                .link(4, 5, 10)
                .link(3, 5, 10));
        assertThat(cluster.gpusOf(cluster.submit(gpus(3)))).containsExactly(3, 4, 5);
    }

    @Test
    void wideNodeIsSearchedOnlySoFar() {
        cluster.join(FakeWorker.of("a", 64).link(0, 1, 10));
        assertThat(cluster.gpusOf(cluster.submit(gpus(32)))).hasSize(32).contains(0, 1);
    }

    @Test
    void multiGpuJobAvoidsMigSlices() {
        FakeWorker worker = FakeWorker.of("a", 4);
        worker.offer.getGpusBuilder(0).setParent("p");
        worker.offer.getGpusBuilder(1).setParent("p");
        cluster.join(worker);
        assertThat(cluster.gpusOf(cluster.submit(gpus(2)))).containsExactly(2, 3);
    }

    @Test
    void linksAreNotComparedForATaskWithHundredsOfCards() {
        FakeCluster large = new FakeCluster();
        large.join(FakeWorker.of("a", 201).link(199, 200, 9));
        long id = large.submit(Draft.job(200, 1, 0));
        assertThat(TaskRecords.lastAttempt(large.task(id, 0)).getGrant().getGpusList())
                .map(GpuShare::getIndex)
                .doesNotContain(200);
    }
}
