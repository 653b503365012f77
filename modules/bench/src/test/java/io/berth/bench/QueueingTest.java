package io.berth.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.berth.bench.Workload.Unit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueingTest {
    @Test
    void theBaselineLetsNoJobPassWhereTheCoreBackfills() {
        Workload workload =
                new Workload(Unit.CPU, 1, 4, List.of(job(0, 100, 1, 3), job(10, 50, 1, 4), job(20, 5, 1, 1)), 0);

        assertThat(startSeconds(FirstComeFirstServed.of(workload))).containsExactly(0L, 100L, 150L);
        assertThat(startSeconds(replay(workload))).containsExactly(0L, 20L, 100L);
    }

    @Test
    void theBaselineTakesTheFullestNodeWithRoom() {
        // The third job fills the second node, which leaves just enough of the first for the fourth.
        Workload workload = new Workload(
                Unit.GPU, 2, 8, List.of(job(0, 100, 1, 4), job(1, 100, 1, 6), job(2, 100, 1, 2), job(3, 100, 1, 4)), 0);

        assertThat(startSeconds(FirstComeFirstServed.of(workload))).containsExactly(0L, 1L, 2L, 3L);
    }

    @Test
    void aGangWaitsForAllOfItsNodesAndFreesThemTogether() {
        Workload workload =
                new Workload(Unit.GPU, 2, 8, List.of(job(0, 100, 1, 1), job(10, 50, 2, 8), job(120, 10, 2, 8)), 0);

        assertThat(startSeconds(FirstComeFirstServed.of(workload))).containsExactly(0L, 100L, 150L);
        assertThat(startSeconds(replay(workload))).containsExactly(0L, 100L, 150L);
    }

    @Test
    void aJobOfNoLengthHandsItsPlaceOnAtOnce() {
        Workload workload = new Workload(Unit.GPU, 1, 8, List.of(job(5, 0, 1, 8), job(5, 0, 1, 8)), 0);

        assertThat(startSeconds(FirstComeFirstServed.of(workload))).containsExactly(5L, 5L);
        assertThat(startSeconds(replay(workload))).containsExactly(5L, 5L);
    }

    @Test
    void aSlowdownIsAtLeastOneAndCountsAShortJobAsTenSeconds() {
        List<TraceJob> jobs = List.of(job(100, 5, 1, 4), job(100, 2, 1, 2), job(100, 40, 2, 1));
        List<Run> runs =
                List.of(new Run(jobs.get(0), 100_000), new Run(jobs.get(1), 128_000), new Run(jobs.get(2), 120_000));

        Figures figures = Figures.of(new Workload(Unit.CPU, 2, 4, jobs, 0), runs);

        assertThat(figures.meanBoundedSlowdown()).isCloseTo((1 + 3 + 1.5) / 3, within(1e-9));
        assertThat(figures.meanWait()).isEqualTo(Duration.ofSeconds(16));
        assertThat(figures.longestWait()).isEqualTo(Duration.ofSeconds(28));
        assertThat(figures.utilisation()).isCloseTo((20 + 4 + 80) / (8 * 60.0), within(1e-9));
    }

    private static TraceJob job(long submitSeconds, long runSeconds, int nodes, int width) {
        return new TraceJob(submitSeconds * 1000, runSeconds * 1000, runSeconds * 1000, "ada", nodes, width);
    }

    private static List<Run> replay(Workload workload) {
        return Replay.of(workload, Simulate.policy(Map.of()));
    }

    private static List<Long> startSeconds(List<Run> runs) {
        return runs.stream().map(run -> run.startMs() / 1000).toList();
    }
}
