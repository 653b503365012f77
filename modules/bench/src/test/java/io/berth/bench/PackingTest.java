package io.berth.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.bus.Launch;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackingTest {
    private static final NodeHardware TWO_T4S = new NodeHardware(4000, 1024, 2, "T4");
    private static final List<Pod> DISTINCT_PODS = IntStream.range(0, 20)
            .mapToObj(cpuMillis -> pod(cpuMillis, 500_000))
            .toList();

    @Test
    void sharesNeverSpanCardsAndADroppedPodBlocksNobody() {
        assertThat(allocated(pod(0, 600_000), pod(0, 600_000), pod(0, 600_000), pod(0, 400_000)))
                .isEqualTo(1_600_000);
    }

    @Test
    void aPodNeedsItsCpusToo() {
        assertThat(allocated(pod(3000, 100_000), pod(2000, 200_000), pod(1000, 400_000)))
                .isEqualTo(500_000);
    }

    @Test
    void aPodRunsOnlyOnAModelThatItNames() {
        assertThat(allocated(pod(0, 100_000, "V100"), pod(0, 200_000, "V100", "T4")))
                .isEqualTo(200_000);
    }

    @Test
    void aSampleHasEveryPodOnceAndThenMoreUpToTheDemand() {
        List<Pod> sample = PackingExperiment.sample(DISTINCT_PODS, 13_200_000, 1);

        assertThat(sample).hasSize(26).isEqualTo(PackingExperiment.sample(DISTINCT_PODS, 13_200_000, 1));
        assertThat(sample).isNotEqualTo(PackingExperiment.sample(DISTINCT_PODS, 13_200_000, 2));
        assertThat(sample.subList(0, 20)).containsAll(DISTINCT_PODS).isNotEqualTo(DISTINCT_PODS);
    }

    @Test
    void aListThatExceedsTheDemandIsCutShort() {
        assertThat(PackingExperiment.sample(DISTINCT_PODS, 2_000_000, 1))
                .hasSize(4)
                .doesNotHaveDuplicates();
    }

    @Test
    void aWorkerCatchesALaunchThatWouldFlatterTheFigures() {
        Launch most = launch(pod(0, 600_000), "a-gpu0", 600_000);
        Launch allCpus = launch(pod(4000, 1), "a-gpu0", 1);

        assertThatThrownBy(() -> start(most, most)).hasMessageEndingWith("on a over-grants a GPU");
        assertThatThrownBy(() -> start(allCpus, allCpus)).hasMessageEndingWith("over-grants CPUs");
        assertThatThrownBy(() -> start(launch(pod(0, 1), "a-gpu2", 1))).hasMessageEndingWith("is not there");
        assertThatThrownBy(() -> start(launch(pod(0, 1), "a-gpu0", 2))).hasMessageEndingWith("what it asked for");
        assertThatThrownBy(() -> start(launch(pod(0, 1, "V100"), "a-gpu0", 1))).hasMessageEndingWith("its requirement");
    }

    private static Pod pod(int cpuMillis, int shareMillionths, String... models) {
        return new Pod(cpuMillis, 0, 1, shareMillionths, List.of(models));
    }

    private static long allocated(Pod... pods) {
        return PackingExperiment.allocatedMillionths(List.of(TWO_T4S), List.of(pods), Simulate.policy(Map.of()));
    }

    private static Launch launch(Pod pod, String gpu, int millionths) {
        return Launch.newBuilder()
                .setSpec(pod.spec())
                .setGrant(Grant.newBuilder()
                        .setCpuMillis(pod.cpuMillis())
                        .addGpus(GpuShare.newBuilder().setGpuId(gpu).setMillionths(millionths)))
                .build();
    }

    private static void start(Launch... launches) {
        List.of(launches).forEach(new SimulatedWorker(TWO_T4S.offer("a"))::start);
    }
}
