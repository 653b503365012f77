package io.berth.scheduling;

import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.Refusals.refusalOf;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.berth.api.bus.Launch;
import io.berth.api.bus.UpdateJob;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.Explanation.Verdict;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AmendmentsTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker worker = cluster.join("a", 1);

    @Test
    void heldJobWaitsOnAnIdleNodeThroughARestartUntilItIsReleased() {
        long running = cluster.submit(gpus(1));
        long job = cluster.submit(gpus(1));

        cluster.hold(job);
        cluster.finish(running);
        cluster.restart();
        assertThat(cluster.why(job))
                .returns(Verdict.HELD, Explanation::getVerdict)
                .returns("held until `berth jobs release`", Explanation::getReason);

        cluster.release(job);
        assertThat(cluster.state(job)).isEqualTo(RUNNING);
    }

    @Test
    void holdingAnArrayLetsItsRunningTasksFinishAndStartsNoMore() {
        long array = cluster.submit(gpus(1).array(3));

        cluster.hold(array);
        cluster.finish(array);
        assertThat(cluster.record(array)).returns(QUEUED, JobRecord::getState).returns(1, JobRecord::getCompletedTasks);

        cluster.release(array);
        cluster.finishAll();
        assertThat(cluster.state(array)).isEqualTo(COMPLETED);
    }

    @Test
    void newPriorityMovesAWaitingJobEitherWay() {
        List<Long> jobs = cluster.submit(4, gpus(1));

        cluster.setPriority(jobs.get(1), 20);
        cluster.setPriority(jobs.get(3), 5);
        cluster.finishAll();

        assertThat(cluster.startOrder).containsExactly(1L, 4L, 3L, 2L);
    }

    @Test
    void runningJobCannotBeHeldOrReorderedAndAnEndingOneCannotBeChanged() {
        long job = cluster.submit(gpus(1));
        assertThat(List.of(refusalOf(() -> cluster.hold(job)), refusalOf(() -> cluster.setPriority(job, 1))))
                .containsOnly("WRONG_STATE: job 1 is already running;"
                        + " only a waiting job can be held or given another priority.");

        cluster.cancel(job);
        assertThat(refusalOf(() -> cluster.setWalltime(job, ofHours(1))))
                .isEqualTo("WRONG_STATE: job 1 is being cancelled, so it cannot be changed.");

        cluster.finish(job);
        assertThat(refusalOf(() -> cluster.release(job)))
                .isEqualTo("WRONG_STATE: job 1 has ended, so it cannot be changed.");
    }

    @Test
    void newWalltimeReachesRunningTasksAndThoseThatStartLater() {
        long array = cluster.submit(gpus(0.5).array(3).walltime(ofHours(1)));

        cluster.setWalltime(array, ofHours(2));
        cluster.finish(array);

        assertThat(worker.walltimesMs.values())
                .hasSize(3)
                .containsOnly(ofHours(2).toMillis());
    }

    @Test
    void newWalltimeLostInACrashIsSentAgain() {
        long job = cluster.submit(gpus(1).walltime(ofHours(1)));
        cluster.losingOrders = true;
        cluster.setWalltime(job, Duration.ZERO);

        cluster.restart();

        assertThat(worker.walltimesMs.values()).containsExactly(0L);
    }

    @Test
    void onlyAnAdminGoesBelowMinPriority() {
        FakeCluster bounded = new FakeCluster(Map.of("MIN_PRIORITY", "5"));
        long job = bounded.submit(gpus(1).priority(5));

        assertThat(List.of(
                        refusalOf(() -> bounded.submit(gpus(1).priority(4))),
                        refusalOf(() -> bounded.setPriority(job, 4))))
                .containsOnly("FORBIDDEN: priority 4 is below min_priority, which is 5. Only an admin may go lower.");
        bounded.update(job, UpdateJob.newBuilder().setPriority(-1).setByAdmin(true));
        bounded.submit(gpus(1).priority(4).byAdmin());

        assertThat(bounded.disk.jobs.values()).map(JobRecord::getPriority).containsExactly(-1, 4);
    }

    @Test
    void walltimeOverTheMaximumIsRefusedAtSubmissionAndLater() {
        FakeCluster bounded = new FakeCluster(Map.of("MAX_WALLTIME", "2h"));
        long job = bounded.submit(gpus(1).walltime(ofHours(2)));

        assertThat(List.of(
                        refusalOf(() -> bounded.submit(gpus(1).walltime(ofHours(3)))),
                        refusalOf(() -> bounded.setWalltime(job, ofHours(3)))))
                .containsOnly("FORBIDDEN: a walltime of 3h is over max_walltime, which is 2h. Ask for less.");
        assertThat(refusalOf(() -> bounded.setWalltime(job, Duration.ZERO))).contains("no limit is over max_walltime");
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 0", "1h, 0, 1", "0, 2h, 2", "1h, 2h, 1"})
    void jobWithNoWalltimeGetsTheDefaultOrElseTheMaximum(String byDefault, String maximum, int hours) {
        FakeCluster bounded = new FakeCluster(Map.of("DEFAULT_WALLTIME", byDefault, "MAX_WALLTIME", maximum));

        assertThat(bounded.record(bounded.submit(gpus(1))).getWalltimeMs())
                .isEqualTo(ofHours(hours).toMillis());
    }

    @Test
    void refusedChangeLeavesEvenItsGoodPartsUndone() {
        FakeCluster bounded = new FakeCluster(Map.of("MAX_WALLTIME", "2h"));
        long job = bounded.submit(gpus(1));
        JobRecord before = bounded.record(job);

        refusalOf(() -> bounded.update(
                job, UpdateJob.newBuilder().setPriority(1).setHeld(true).setWalltimeMs(0)));
        bounded.commit();

        assertThat(bounded.record(job)).isEqualTo(before);
    }

    @Test
    void warningSignalNeedsALongerWalltimeAtSubmission() {
        Draft warned = gpus(1).signal(ofMinutes(5));

        assertThat(List.of(
                        refusalOf(() -> cluster.submit(warned)),
                        refusalOf(() -> cluster.submit(warned.walltime(ofMinutes(5))))))
                .containsOnly("BAD_REQUEST: a signal 5m before the walltime needs a walltime longer than that."
                        + " Give one with --walltime.");
    }

    /** The supervisor then sends the signal half way. */
    @Test
    void walltimeMayLaterBeCutBelowTheWarningAndTheWorkerLearnsBoth() {
        long job =
                cluster.submit(gpus(1).signal(ofMinutes(5)).walltime(ofHours(1)).held());

        cluster.setWalltime(job, ofMinutes(2));
        cluster.release(job);

        assertThat(cluster.launches())
                .extracting(Launch::getWalltimeMs, launch -> launch.getSpec().getWarningMs())
                .containsExactly(tuple(120_000L, 300_000L));
    }
}
