package io.berth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.ArraySpec;
import io.berth.api.records.JobSpec;
import io.berth.bench.SimulatedCluster.RunningTask;
import io.berth.bench.Workload.Unit;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who goes next under the default policy, once the queue is days old. */
class FairnessTest {
    private static final long HOUR = Duration.ofHours(1).toMillis();

    private final List<TraceJob> jobs = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {2, 24, 72})
    void aNewcomerGetsTheNextGpuFromAnOldBacklogHoweverLongItsJobsRun(int hours) {
        queue(100, "ada", 0, hours, 1);
        queue(1, "bob", 50 * hours - 1, 1, 1);

        assertThat(startHours("bob", 1)).containsExactly(50L * hours);
    }

    @Test
    void aJobThatCanNeverFitDoesNotAgeTheBacklogBehindIt() {
        queue(1, "ada", 0, 1, 9);
        queue(100, "ada", 0, 2, 1);
        queue(1, "bob", 99, 1, 1);

        assertThat(startHours("bob", 1)).containsExactly(100L);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aNewcomerGetsTheNextGpuFromAnOldArray(int maxRunning) {
        SimulatedCluster cluster =
                new SimulatedCluster(Simulate.policy(Map.of()), List.of(new NodeHardware(0, 0, 1, "GPU")));
        JobSpec oneGpu = new TraceJob(0, 0, 0, "", 1, 1).spec(Unit.GPU);
        cluster.submit(
                oneGpu.toBuilder()
                        .setTaskCount(100)
                        .setArray(ArraySpec.newBuilder().setMaxRunning(maxRunning))
                        .build(),
                "ada",
                0);
        RunningTask first = cluster.decide().get(0);
        cluster.advanceTo(72 * HOUR);
        long newcomer = cluster.submit(oneGpu, "bob", 0);

        cluster.finish(first);

        assertThat(cluster.decide()).extracting(RunningTask::job).containsExactly(newcomer);
    }

    @Test
    void aHeavyUsersFewJobsAreAllDueAfterOneDayOfBeingOvertaken() {
        queue(1, "ada", 0, 500, 8);
        queue(3, "ada", 499, 1, 8);
        overtakeEachHour(499, 100);

        assertThat(startHours("ada", 8)).containsExactly(0L, 523L, 524L, 525L);
    }

    @Test
    void aHeavyUsersDeepBacklogGetsATurnEachDayOfBeingOvertaken() {
        queue(1, "ada", 0, 500, 8);
        queue(20, "ada", 499, 1, 8);
        overtakeEachHour(499, 100);

        assertThat(startHours("ada", 8)).startsWith(0L, 524L, 549L, 574L);
    }

    @Test
    void aGangCountsOnceTowardsABacklog() {
        jobs.add(new TraceJob(0, 48 * HOUR, 0, "ada", 16, 1));
        jobs.add(new TraceJob(0, HOUR, 0, "ada", 16, 1));
        jobs.add(new TraceJob(47 * HOUR, HOUR, 0, "bob", 16, 1));

        assertThat(startHours("ada", new Workload(Unit.GPU, 16, 1, jobs, 0))).containsExactly(0L, 48L);
    }

    private void overtakeEachHour(int fromHour, int hours) {
        for (int hour = fromHour; hour < fromHour + hours; hour++) {
            queue(1, "newcomer" + hour, hour, 1, 8);
        }
    }

    private void queue(int count, String user, int submitHour, int runHours, int gpus) {
        jobs.addAll(Collections.nCopies(count, new TraceJob(submitHour * HOUR, runHours * HOUR, 0, user, 1, gpus)));
    }

    private List<Long> startHours(String user, int gpus) {
        return startHours(user, new Workload(Unit.GPU, 1, gpus, jobs, 0));
    }

    private static List<Long> startHours(String user, Workload workload) {
        return Replay.of(workload, Simulate.policy(Map.of())).stream()
                .filter(run -> run.job().user().equals(user))
                .map(run -> run.startMs() / HOUR)
                .toList();
    }
}
