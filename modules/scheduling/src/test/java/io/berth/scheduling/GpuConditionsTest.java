package io.berth.scheduling;

import static io.berth.api.v1.Gpu.Condition.BUSY;
import static io.berth.api.v1.Gpu.Condition.FREE;
import static io.berth.api.v1.Gpu.Condition.IDLE;
import static io.berth.api.v1.Gpu.Condition.OUTSIDER;
import static io.berth.api.v1.Gpu.Condition.SICK;
import static io.berth.scheduling.Draft.gpus;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.GpuSample;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.NodeState;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GpuConditionsTest {
    private static final Duration SAMPLE_PAUSE = ofSeconds(5);

    private final FakeCluster cluster = FakeCluster.withHeartbeats(Map.of());
    private final FakeWorker a = cluster.join("a", 1);

    @Test
    void heldCardIsIdleAfterFiveMinutesWithoutUseAndBusyAgainAtTheFirstSign() {
        cluster.submit(gpus(1));
        measure(0, 9000, ofMinutes(5));
        assertThat(card().getCondition()).isEqualTo(BUSY);
        measure(1, 9000, SAMPLE_PAUSE);
        assertThat(card().getCondition()).isEqualTo(IDLE);
        measure(0, 9000, ofSeconds(150));
        assertThat(card().getReason()).isEqualTo("reserved, but unused for 7m");

        measure(3, 9000, SAMPLE_PAUSE);
        measure(0, 9000, ofMinutes(4));

        assertThat(card().getCondition()).isEqualTo(BUSY);
        assertThat(card().getReason()).isEmpty();
    }

    @Test
    void nextHolderDoesNotInheritTheIdleTimeOfTheLast() {
        long first = cluster.submit(gpus(1));
        cluster.submit(gpus(1));
        measure(0, 0, ofMinutes(6));
        assertThat(card().getCondition()).isEqualTo(IDLE);

        cluster.finish(first);

        assertThat(card().getCondition()).isEqualTo(BUSY);
    }

    @Test
    void cardThatWasNeverMeasuredIsJudgedByItsHoldersAlone() {
        sample(GpuSample.newBuilder(), ofMinutes(10));
        assertThat(card().getCondition()).isEqualTo(FREE);
        cluster.submit(gpus(0.5));
        sample(GpuSample.newBuilder(), ofMinutes(10));
        assertThat(card().getCondition()).isEqualTo(BUSY);
    }

    @Test
    void cardIsShownWithWhatWithholdsIt() {
        sample(
                GpuSample.newBuilder()
                        .setOutsider("is used outside the queue by process 7")
                        .setTemperatureCelsius(81),
                SAMPLE_PAUSE);
        assertThat(card())
                .returns(OUTSIDER, Gpu::getCondition)
                .returns("it is used outside the queue by process 7", Gpu::getReason)
                .returns(81, Gpu::getTemperatureCelsius);

        sample(GpuSample.newBuilder().setFault("has disappeared"), SAMPLE_PAUSE);
        assertThat(card()).returns(SICK, Gpu::getCondition).returns("it has disappeared", Gpu::getReason);

        a.sample.setGpuProblem("nvidia-smi exited with code 15.");
        sample(GpuSample.newBuilder(), SAMPLE_PAUSE);
        assertThat(card()).returns(SICK, Gpu::getCondition).returns("nvidia-smi exited with code 15.", Gpu::getReason);

        a.sample.clearGpuProblem();
        measure(0, 0, SAMPLE_PAUSE);
        assertThat(card().getCondition()).isEqualTo(FREE);
    }

    @Test
    void timeWithoutSamplesProvesNothing() {
        cluster.submit(gpus(1));
        measure(0, 0, ofMinutes(3));
        a.cutOff = true;
        cluster.advance(ofMinutes(3));
        assertThat(card().hasUtilizationPercent())
                .as("of a node that cannot be reached")
                .isFalse();
        a.cutOff = false;
        measure(0, 0, ofMinutes(3));
        assertThat(card().getCondition()).isEqualTo(BUSY);

        cluster.advance(ofMinutes(10));

        Gpu asked = cluster.scheduler.census(cluster.now).getWorkers(0).getGpus(0);
        assertThat(asked.getCondition()).as("with the same old sample").isEqualTo(BUSY);
    }

    @Test
    void cardOfAWorkerThatReportsButCannotHearIsNotCalledSick() {
        measure(0, 0, SAMPLE_PAUSE);
        cluster.losingOrders = true;
        cluster.submit(gpus(1));

        for (int report = 0; report < 4; report++) {
            cluster.now += 3000;
            cluster.report(a, true);
        }

        assertThat(cluster.nodeViews.get("a").getState()).isEqualTo(NodeState.UNREACHABLE);
        assertThat(card().getCondition()).isEqualTo(BUSY);
    }

    private void measure(int percent, int memoryMb, Duration time) {
        sample(GpuSample.newBuilder().setUtilizationPercent(percent).setUsedMemoryMb(memoryMb), time);
    }

    private void sample(GpuSample.Builder measures, Duration time) {
        for (long count = time.dividedBy(SAMPLE_PAUSE); count > 0; count--) {
            cluster.advance(SAMPLE_PAUSE);
            a.sample.setTime(cluster.now).clearGpus().addGpus(measures.setGpuId("a-gpu0"));
            cluster.report(a, false);
        }
    }

    private Gpu card() {
        return cluster.nodeViews.get("a").getGpus(0);
    }
}
