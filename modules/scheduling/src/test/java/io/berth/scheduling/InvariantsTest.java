package io.berth.scheduling;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.JobStates;
import io.berth.api.bus.Launch;
import io.berth.api.bus.RemoveSchedule;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.Explanation.Verdict;
import io.berth.api.v1.NodeState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random commands, crashes and lost orders. A failure prints the seed that replays it. */
class InvariantsTest {
    private static final int STEPS = 100;

    @Property(tries = 30, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void invariantsHoldAfterEveryDecisionAndEverythingThatCanEndDoes(@ForAll long seed) {
        RandomCommands commands = new RandomCommands(seed, false);
        naming(seed, () -> {
            for (int step = 1; step <= STEPS; step++) {
                commands.step();
                if (step % 20 == 0) {
                    assertRestartRebuildsTheSameState(commands.cluster);
                }
            }
            assertEverythingThatCanEndDoes(commands.cluster);
        });
    }

    @Property(tries = 15, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void theyHoldThroughSilenceReturnsAndOrdersThatComeLate(@ForAll long seed) {
        RandomCommands commands = new RandomCommands(seed, true);
        FakeCluster cluster = commands.cluster;
        naming(seed, () -> {
            IntStream.range(0, STEPS).forEach(step -> commands.step());
            cluster.losingOrders = false;
            cluster.workers.forEach(worker -> worker.cutOff = false);
            cluster.advance(Duration.ofSeconds(30));
            assertThat(cluster.nodeViews.values()).noneMatch(node -> node.getState() == NodeState.UNREACHABLE);
            cluster.stopHeartbeats();
            assertEverythingThatCanEndDoes(cluster);
        });
    }

    @Property(tries = 15, seed = "20261225", shrinking = ShrinkingMode.OFF)
    void theyHoldWhilePilotsComeAndAreKilled(@ForAll long seed) {
        RandomCommands commands = new RandomCommands(seed, false);
        FakeCluster cluster = commands.cluster;
        FakePool pool = new FakePool(cluster, "hpc", 2, 2, 4);
        pool.report.setPilotSeconds(7200);
        cluster.afterCrash = pool::tell;
        naming(seed, () -> {
            for (int step = 0; step < STEPS; step++) {
                commands.step();
                commands.tend(pool);
            }
            cluster.workers.stream()
                    .filter(worker -> worker.offer.hasPilot() && !worker.cutOff)
                    .toList()
                    .forEach(pool::end);
            pool.report.getPoolBuilder().setMaxWorkers(0);
            pool.ask();
            assertEverythingThatCanEndDoes(cluster);
        });
    }

    private static void naming(long seed, Runnable test) {
        try {
            test.run();
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError("seed " + seed + ": " + failure.getMessage(), failure);
        }
    }

    private static void assertEverythingThatCanEndDoes(FakeCluster cluster) {
        finishEverything(cluster);
        cluster.deliverLostOrders();
        assertThat(cluster.running()).isEmpty();
        assertThat(cluster.launches()).map(Launch::getId).doesNotHaveDuplicates();
        assertThat(cluster.disk.liveJobs())
                .map(job -> cluster.why(job.getId()).getVerdict())
                .isSubsetOf(Verdict.NEVER_FITS, Verdict.DEPENDENCY);
        assertThat(cluster.disk.liveJobs())
                .flatMap(JobRecord::getAwaitedList)
                .noneMatch(parent -> JobStates.hasEnded(cluster.state(parent)));
        assertThat(cluster.nodeViews.values()).allMatch(node -> node.getRunningTasks() == 0);
    }

    private static void assertRestartRebuildsTheSameState(FakeCluster cluster) {
        // First let all news arrive, and wait out any node's rest and exclusion, which are not stored.
        cluster.workers.forEach(FakeWorker::mend);
        cluster.losingOrders = false;
        cluster.workers.forEach(worker -> cluster.report(worker, true));
        Changes stored;
        do {
            stored = cluster.disk.liveRecords();
            cluster.advance(ofMinutes(5));
            cluster.workers.forEach(worker -> cluster.report(worker, true));
        } while (!stored.equals(cluster.disk.liveRecords()));
        List<Object> before = answers(cluster);

        cluster.crash();
        cluster.inOneBatch(() -> cluster.workers.forEach(worker -> cluster.report(worker, true)));

        assertThat(answers(cluster)).isEqualTo(before);
    }

    private static List<Object> answers(FakeCluster cluster) {
        return List.of(
                cluster.disk.liveRecords(),
                Map.copyOf(cluster.nodeViews),
                cluster.scheduler.usage(cluster.now),
                cluster.scheduler.schedules(),
                cluster.scheduler.waitingJobs(),
                cluster.disk.liveJobs().stream()
                        .map(job -> cluster.scheduler.explain(job.getId(), cluster.now))
                        .toList());
    }

    private static void finishEverything(FakeCluster cluster) {
        cluster.scheduler
                .schedules()
                .forEach(schedule -> cluster.scheduler.removeSchedule(RemoveSchedule.newBuilder()
                        .setName(schedule.getName())
                        .setByAdmin(true)
                        .build()));
        cluster.disk.liveJobs().stream()
                .filter(job -> job.getHeld() && !job.getCancelled())
                .forEach(job -> cluster.release(job.getId()));
        for (FakeWorker worker : cluster.workers) {
            worker.mend();
            worker.problem = "";
            cluster.losingOrders = false;
            if (!worker.offer.hasPilot()) {
                cluster.setDrained(worker.offer.getName(), false, "");
            }
            worker.sample.clearGpuProblem().clearGpus().clearForeignCpuMillis();
            cluster.report(worker, true);
        }
        do {
            cluster.finishAll();
            cluster.heartbeat();
            cluster.advance(ofHours(1));
        } while (cluster.workers.stream().anyMatch(worker -> !worker.attempts.isEmpty())
                || cluster.disk.liveJobs().stream()
                        .anyMatch(job -> cluster.reason(job.getId()).startsWith("retry ")));
    }
}
