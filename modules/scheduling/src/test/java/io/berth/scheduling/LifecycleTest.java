package io.berth.scheduling;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Exits;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.JobState;
import io.berth.scheduling.jobs.TaskRecords;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LifecycleTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker worker = cluster.join("a", 1);

    @ParameterizedTest
    @EnumSource(value = Exit.Kind.class, mode = EnumSource.Mode.EXCLUDE, names = "UNRECOGNIZED")
    void everyKindOfExitLeadsToItsState(Exit.Kind kind) {
        for (StopCause cause : List.of(StopCause.values()).subList(0, StopCause.values().length - 1)) {
            Exit exit = Exit.newBuilder().setKind(kind).setStopCause(cause).build();
            JobState expected = switch (kind) {
                case NOT_STARTED -> QUEUED;
                case EXITED, SETTLED -> cause == StopCause.NOT_STOPPED ? COMPLETED : FAILED;
                case UNKNOWN, SIGNALLED, START_FAILED, UNRECOGNIZED -> FAILED;
            };
            if (cause == StopCause.STOP_SHUTDOWN && expected != QUEUED) {
                expected = CANCELLED;
            }
            assertThat(TaskRecords.stateAfter(exit, false))
                    .as("%s, %s", kind, cause)
                    .isEqualTo(expected);
            assertThat(TaskRecords.stateAfter(exit, true))
                    .as("%s, %s, cancelled", kind, cause)
                    .isEqualTo(CANCELLED);
        }
    }

    @Test
    void failureNamesTheCodeAndTheNode() {
        long job = cluster.submit(gpus(1).retries(0));

        cluster.exit(job, code(3));

        assertThat(cluster.state(job)).isEqualTo(FAILED);
        assertThat(cluster.reason(job)).isEqualTo("exited with code 3 on a");
    }

    @Test
    void jobThatExitsCleanlyAtItsWalltimeHasStillFailed() {
        long job = cluster.submit(gpus(1).walltime(Duration.ofSeconds(90)));

        cluster.exit(job, code(0).setStopCause(StopCause.STOP_WALLTIME));

        assertThat(cluster.state(job)).isEqualTo(FAILED);
        assertThat(cluster.reason(job)).isEqualTo("walltime of 1m30s exceeded; exited with code 0 on a");
    }

    @Test
    void cancelledJobKeepsItsGpuUntilItsProcessesAreGone() {
        long job = cluster.submit(gpus(1));
        long next = cluster.submit(gpus(1));

        cluster.cancel(job);
        assertThat(worker.stopping).hasSize(1);
        assertThat(List.of(cluster.state(job), cluster.state(next))).containsExactly(RUNNING, QUEUED);

        cluster.exit(job, Exit.newBuilder().setKind(Exit.Kind.SIGNALLED).setSignal(15));
        assertThat(List.of(cluster.state(job), cluster.state(next))).containsExactly(CANCELLED, RUNNING);
        assertThat(cluster.reason(job)).isEqualTo("cancelled by ada");
    }

    @Test
    void cancelledWaitingJobNeverStarts() {
        long running = cluster.submit(gpus(1));
        long waiting = cluster.submit(gpus(1));

        cluster.cancel(waiting);
        cluster.finish(running);

        assertThat(cluster.state(waiting)).isEqualTo(CANCELLED);
        assertThat(cluster.startOrder).containsExactly(running);
        assertThat(cluster.cancel(running)).isFalse();
    }

    @Test
    void sickNodeFailsNoJobAndItsRefusalsDoNotPileUp() {
        long job = cluster.submit(gpus(1));

        for (int refusal = 0; refusal < 10; refusal++) {
            worker.problem = "the disk is full";
            cluster.exit(job, Exits.withoutStatus(Exit.Kind.NOT_STARTED, "the disk is full").toBuilder());
            assertThat(cluster.reason(job)).isEqualTo("waiting for a: the disk is full");
            worker.problem = "";
            cluster.report(worker, false);
        }
        cluster.finish(job);

        assertThat(cluster.state(job)).isEqualTo(COMPLETED);
        assertThat(cluster.attempts(job)).extracting(AttemptRecord::getNumber).containsExactly(10, 11);
    }

    @Test
    void equalEnvironmentsAreWrittenOnceAndReachEveryLaunch() {
        Draft job = gpus(1).environment("A=1");
        long first = cluster.submit(job);
        cluster.submit(job);

        cluster.finish(first);

        assertThat(cluster.disk.environments).hasSize(1);
        assertThat(cluster.launches())
                .hasSize(2)
                .allMatch(launch ->
                        launch.getEnvironment().equals(job.command().getDraft().getEnvironment()));
    }

    @Test
    void onlyEndedJobsArePurged() {
        long ended = cluster.submit(gpus(1));
        long live = cluster.submit(gpus(1));
        cluster.finish(ended);

        cluster.scheduler.purge(List.of(ended, live));
        cluster.commit();

        assertThat(cluster.disk.jobs.keySet()).containsExactly(live);
    }
}
