package io.berth.scheduling;

import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.Draft.job;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackingTest {
    private final FakeCluster cluster = new FakeCluster();

    @Test
    void shareGoesToTheTightestCardThatHoldsIt() {
        cluster.join("a", 3);
        cluster.submit(gpus(0.5));
        cluster.submit(gpus(0.75));

        List<Long> quarters = cluster.submit(3, gpus(0.25));

        assertThat(quarters).flatMap(cluster::gpusOf).containsExactly(1, 0, 0);
        assertThat(cluster.state(cluster.submit(gpus(1)))).isEqualTo(RUNNING);
    }

    @Test
    void shareJoinsAStartedCardOnAnotherNodeRatherThanBreakAWholeOne() {
        cluster.join("a", 1);
        cluster.submit(gpus(0.5).only(cluster.join("b", 4)));

        assertThat(cluster.nodeOf(cluster.submit(gpus(0.5)))).isEqualTo("b");
    }

    @ParameterizedTest
    @CsvSource({"8, 0, 0", "8, 1, 0", "8, 1, 2048", "24, 3, 1000", "56, 7, 0", "6, 0.7, 0", "7, 1, 0", "20, 3, 0"})
    void equalJobsFillOneNodeBeforeTheyTouchTheNext(int nodeCpus, double cpus, int memoryMb) {
        List.of("a", "b", "c").forEach(name -> cluster.join(new FakeWorker(name, 8, nodeCpus, 16_384)));

        List<Long> jobs = cluster.submit(6, job(1, cpus, memoryMb));

        assertThat(jobs).map(cluster::nodeOf).containsOnly("a");
    }

    @Test
    void smallJobLeavesTheLargeNodeWhole() {
        cluster.join("large", 8);
        cluster.join("small", 2);

        assertThat(cluster.nodeOf(cluster.submit(gpus(1)))).isEqualTo("small");
    }

    @Test
    void cpuJobStaysOffTheGpuNodeWhileAnotherHasRoom() {
        cluster.join("a", 4);
        cluster.join("b", 0);

        assertThat(cluster.submit(3, job(0, 4, 0))).map(cluster::nodeOf).containsExactly("b", "b", "a");
    }

    @Test
    void hungryJobGoesWhereItStrandsNoGpuWithoutCpus() {
        cluster.join(new FakeWorker("lean", 2, 8, 16_384));
        cluster.join(new FakeWorker("rich", 4, 64, 16_384));

        assertThat(cluster.nodeOf(cluster.submit(job(1, 2, 0)))).isEqualTo("lean");
        assertThat(cluster.nodeOf(cluster.submit(job(0, 6, 0)))).isEqualTo("rich");
    }
}
