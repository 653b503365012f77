package io.berth.verticles.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Timestamps;
import io.berth.api.bus.ClusterLoad;
import io.berth.api.bus.Happenings;
import io.berth.api.v1.Activity;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.JobState;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ActivityTest {
    private static final long START = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();

    private final ActivityRing ring = new ActivityRing();

    @Test
    void sampleAddsUpTheNodesThatCanBeReachedAndTheTasksOfItsInterval() {
        Node.Builder node = Node.newBuilder()
                .setCpus(8)
                .setReservedCpus(1.5)
                .addGpus(Gpu.newBuilder().setReserved(1).setUtilizationPercent(50))
                .addGpus(Gpu.newBuilder().setReserved(0.25));
        ClusterLoad load = ClusterLoad.newBuilder()
                .setWaitingJobs(7)
                .setRunningTasks(3)
                .addWorkers(node.setState(NodeState.READY))
                .addWorkers(node.setState(NodeState.DRAINING))
                .addWorkers(node.setState(NodeState.UNREACHABLE))
                .build();
        ring.count(finishes(JobState.FAILED));
        ring.skip();
        ring.count(finishes(JobState.COMPLETED, JobState.FAILED));
        ring.count(finishes(JobState.COMPLETED));

        ring.sample(load, START + 40);
        ring.sample(ClusterLoad.getDefaultInstance(), START + 9_990);

        assertThat(ring.read(START + 10_000).getSamplesList())
                .containsExactly(
                        Activity.Sample.newBuilder()
                                .setTime(Timestamps.ofMillis(START))
                                .setWaitingJobs(7)
                                .setRunningTasks(3)
                                .setGpus(4)
                                .setReservedGpus(2.5)
                                .setUsedGpus(1)
                                .setCpus(16)
                                .setReservedCpus(3)
                                .setCompletedTasks(2)
                                .setFailedTasks(1)
                                .build(),
                        Activity.Sample.newBuilder()
                                .setTime(Timestamps.ofMillis(START + 10_000))
                                .build());
    }

    @Test
    void ringHoldsOneHourAndNothingFromTheFuture() {
        long now = START;
        for (int turn = 0; turn < 1000; turn++) {
            // Timers ring a little early or late.
            now += ActivityRing.untilNextSampleMs(now) + (turn % 2 == 0 ? -3 : 3);
            ring.sample(waiting(turn), now);
        }

        assertThat(waitingIn(ring.read(now))).hasSize(360).startsWith(640).endsWith(999);
        assertThat(waitingIn(ring.read(now - 60_000))).endsWith(993);
        assertThat(waitingIn(ring.read(now + 3_600_000))).isEmpty();
    }

    @Test
    void anotherMastersRingFillsTheGaps() {
        ActivityRing other = new ActivityRing();
        other.sample(waiting(1), START);
        other.sample(waiting(-1), START + 10_000);
        ring.sample(waiting(2), START + 10_000);
        ring.sample(waiting(3), START + 30_000);

        ring.merge(other.read(START + 30_000), START + 30_000);

        assertThat(waitingIn(ring.read(START + 30_000))).containsExactly(1, 2, 3);
    }

    @Test
    void fileGivesBackWhatWasWrittenOrNothingAtAll(@TempDir Path directory) throws IOException {
        Path path = directory.resolve("activity");
        ActivityFile file = new ActivityFile(path);
        assertThat(file.read().getSamplesList()).isEmpty();
        ring.sample(waiting(5), START);
        file.write(ring.read(START));
        assertThat(file.read()).isEqualTo(ring.read(START));

        byte[] whole = Files.readAllBytes(path);
        byte[] flipped = whole.clone();
        flipped[whole.length / 2] ^= 1;
        for (byte[] damaged : List.of(new byte[0], Arrays.copyOf(whole, whole.length - 1), flipped)) {
            Files.write(path, damaged);
            assertThat(file.read().getSamplesList()).isEmpty();
        }
    }

    private static ClusterLoad waiting(int jobs) {
        return ClusterLoad.newBuilder().setWaitingJobs(jobs).build();
    }

    private static List<Integer> waitingIn(Activity activity) {
        return activity.getSamplesList().stream()
                .map(Activity.Sample::getWaitingJobs)
                .toList();
    }

    private static Happenings finishes(JobState... states) {
        Happenings.Builder happenings = Happenings.newBuilder();
        Arrays.stream(states).forEach(state -> happenings.addFinishesBuilder().setState(state));
        return happenings.build();
    }
}
