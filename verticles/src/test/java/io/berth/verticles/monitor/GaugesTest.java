package io.berth.verticles.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.v1.Ad;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import io.berth.api.v1.Pilot;
import io.berth.api.v1.Pool;
import io.berth.api.v1.PoolState;
import java.util.List;
import org.junit.jupiter.api.Test;

class GaugesTest {
    private final Gauges gauges = new Gauges("berth");

    @Test
    void aWithheldCardIsMarkedAndAnUnknownTemperatureHasNoSeries() {
        gauges.addNodes(
                List.of(worker("a", "").toBuilder()
                        .addGpus(Gpu.newBuilder()
                                .setIndex(0)
                                .setCondition(Gpu.Condition.IDLE)
                                .setTemperatureCelsius(41))
                        .addGpus(Gpu.newBuilder().setIndex(1).setCondition(Gpu.Condition.OUTSIDER))
                        .addGpus(Gpu.newBuilder().setIndex(2).setCondition(Gpu.Condition.SICK))
                        .build()),
                List.of());

        assertThat(series("berth_gpu_withheld"))
                .containsExactly(
                        "{gpu=\"0\",node=\"a\"} 0.0", "{gpu=\"1\",node=\"a\"} 1.0", "{gpu=\"2\",node=\"a\"} 1.0");
        assertThat(series("berth_gpu_temperature_celsius")).containsExactly("{gpu=\"0\",node=\"a\"} 41.0");
    }

    @Test
    void pilotsAreCountedAtEveryStage() {
        Pilot.Builder waiting = Pilot.newBuilder().setStage(Pilot.Stage.WAITING);
        gauges.addPool(Pool.newBuilder()
                .setName("hpc")
                .setState(PoolState.PAUSED)
                .setMaxWorkers(4)
                .addPilots(waiting)
                .addPilots(waiting)
                .build());

        assertThat(series("berth_pool_state")).containsExactly("{pool=\"hpc\",state=\"PAUSED\"} 1.0");
        assertThat(series("berth_pool_max_workers")).containsExactly("{pool=\"hpc\"} 4.0");
        assertThat(series("berth_pool_pilots"))
                .hasSize(5)
                .contains("{pool=\"hpc\",stage=\"WAITING\"} 2.0", "{pool=\"hpc\",stage=\"JOINED\"} 0.0");
    }

    @Test
    void aPilotKeepsItsLabelWhileItLivesAndThenHandsItOn() {
        PilotLabels labels = new PilotLabels();

        assertThat(labels.relabel(List.of(
                        worker("a", ""), worker("hpc-7", "hpc"), worker("hpc-8", "hpc"), worker("lab-1", "lab"))))
                .extracting(Node::getName)
                .containsExactly("a", "hpc/1", "hpc/2", "lab/1");
        assertThat(labels.relabel(List.of(worker("hpc-8", "hpc"), worker("hpc-10", "hpc"), worker("hpc-9", "hpc"))))
                .extracting(Node::getName)
                .containsExactly("hpc/2", "hpc/1", "hpc/3");
    }

    private static Node worker(String name, String pool) {
        return Node.newBuilder()
                .setName(name)
                .setState(NodeState.READY)
                .setAd(Ad.newBuilder().setPool(pool))
                .build();
    }

    private List<String> series(String name) {
        return gauges.scrape()
                .lines()
                .filter(line -> line.startsWith(name + "{"))
                .map(line -> line.substring(name.length()))
                .toList();
    }
}
