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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource({"0, 0, FREE", "12, 700, FREE", "0, 1024, OUTSIDER", "25, 300, OUTSIDER"})
    void useWithoutAHolderIsAnOutsidersUnlessItIsADesktops(int percent, int memoryMb, Gpu.Condition expected) {
        measure(percent, memoryMb, ofMinutes(2));

        assertThat(card().getCondition()).isEqualTo(expected);
    }

    @Test
    void memoryOfAJobThatHasEndedGetsAMinuteToGo() {
        long job = cluster.submit(gpus(1));
        measure(90, 20_480, ofMinutes(10));
        cluster.finish(job);
        measure(0, 20_480, ofMinutes(1));
        assertThat(card().getCondition()).isEqualTo(FREE);

        measure(0, 20_480, SAMPLE_PAUSE);

        assertThat(card().getCondition()).isEqualTo(OUTSIDER);
        assertThat(card().getReason()).isEqualTo("no job holds it, but it is 0% busy and has 20 GiB in use");
    }

    @Test
    void outsiderDoesNotKeepJobsOffTheCard() {
        measure(100, 20_480, ofMinutes(2));
        assertThat(card().getCondition()).isEqualTo(OUTSIDER);

        long job = cluster.submit(gpus(1));

        assertThat(cluster.runningJobs()).containsExactly(job);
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
    void cardIsSickWhileItsToolFailsOrItsMeasuresAreGone() {
        measure(0, 0, SAMPLE_PAUSE);
        a.sample.setGpuProblem("nvidia-smi exited with code 15.");
        sample(GpuSample.newBuilder(), SAMPLE_PAUSE);
        assertThat(card().getCondition()).isEqualTo(SICK);
        assertThat(card().getReason()).isEqualTo("nvidia-smi exited with code 15.");

        a.sample.clearGpuProblem();
        sample(GpuSample.newBuilder(), SAMPLE_PAUSE);
        assertThat(card().getCondition()).isEqualTo(SICK);
        assertThat(card().getReason()).isEqualTo("its driver no longer reports its use");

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
