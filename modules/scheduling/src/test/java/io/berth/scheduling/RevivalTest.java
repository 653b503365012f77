package io.berth.scheduling;

import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static io.berth.scheduling.Refusals.refusalOf;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.JobRecord;
import java.util.List;
import org.junit.jupiter.api.Test;

class RevivalTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker worker = cluster.join("a", 1);

    @Test
    void deadLetterRunsAgainUnderItsIdWithFreshRetriesAndItsEnvironment() {
        long job = cluster.submit(gpus(1).retries(1).environment("A=1"));
        cluster.exit(job, code(1));
        cluster.advance(ofMinutes(1));
        cluster.exit(job, code(1));
        cluster.restart();

        cluster.retry(job);
        assertThat(cluster.record(job)).returns("", JobRecord::getReason).returns(0L, JobRecord::getEndTime);
        cluster.exit(job, code(1));
        cluster.advance(ofSeconds(10));
        cluster.finish(job);

        assertThat(cluster.record(job)).returns(COMPLETED, JobRecord::getState).returns(0, JobRecord::getFailedTasks);
        assertThat(cluster.attempts(job)).map(AttemptRecord::getNumber).containsExactly(1, 2, 3, 4);
        assertThat(worker.started).allMatch(launch -> launch.getEnvironment().getVariablesCount() == 1);
        assertThat(cluster.submit(gpus(0))).isEqualTo(job + 1);
    }

    @Test
    void jobCancelledBeforeItStartedCanBeRevived() {
        long job = cluster.submit(gpus(1).held());
        cluster.cancel(job);

        cluster.retry(job);

        assertThat(cluster.running()).containsExactly(Ids.attempt(job, 0, 1));
    }

    @Test
    void onlyTheFailedTasksOfAListRunAgainEachWithItsOwnLine() {
        long array = cluster.submit(gpus(1).from("one", "two", "three").retries(0));
        List.of(0, 1, 0).forEach(exitCode -> cluster.exit(array, code(exitCode)));

        cluster.retry(array);
        cluster.finishAll();

        assertThat(worker.started)
                .map(launch -> launch.getSpec().getArgv(0).toStringUtf8())
                .containsExactly("one", "two", "three", "two");
        assertThat(cluster.record(array))
                .returns(COMPLETED, JobRecord::getState)
                .returns("", JobRecord::getReason);
    }

    @Test
    void cancelledArrayResumesWithEachUnfinishedTaskOnceIncludingThoseCancelledAheadOfTheirTurn() {
        long array = cluster.submit(gpus(1).array(10, 22, 2));
        cluster.finish(array);
        cluster.cancel(array, 18);
        cluster.cancel(array, 22);
        cluster.cancel(array);
        cluster.finish(array);
        worker.started.clear();

        cluster.retry(array);
        cluster.restart();
        cluster.finishAll();

        assertThat(worker.started)
                .map(launch -> launch.getId().getIndex())
                .containsExactlyInAnyOrder(12, 14, 16, 18, 20, 22);
        assertThat(cluster.record(array))
                .returns(COMPLETED, JobRecord::getState)
                .returns(0, JobRecord::getCancelledTasks)
                .returns(0, JobRecord::getSkippedTasksCount);
    }

    @Test
    void arrayWhoseOtherTasksWereNotRetriedEndsWithThatReason() {
        long array = cluster.submit(gpus(1).array(4).retries(0));
        cluster.cancel(array, 3);
        List.of(1, 1, 1).forEach(exitCode -> cluster.exit(array, code(exitCode)));

        cluster.retry(array, task -> task.getIndex() == 0);
        cluster.finishAll();

        assertThat(cluster.state(array)).isEqualTo(FAILED);
        assertThat(cluster.reason(array)).isEqualTo("3 tasks did not complete earlier and had no part in the retry");
    }

    @Test
    void jobWithNothingLeftToRunIsRefusedRatherThanQueuedForEver() {
        long job = cluster.submit(gpus(1));
        cluster.finish(job);

        assertThat(refusalOf(() -> cluster.retry(job)))
                .isEqualTo("WRONG_STATE: job 1 has no failed or cancelled task to run again.");
        assertThat(cluster.scheduler.waitingJobs()).isZero();
    }

    @Test
    void secondOfTwoRetriesAtOnceIsRefused() {
        long job = cluster.submit(gpus(1).retries(0));
        cluster.exit(job, code(1));

        cluster.inOneBatch(() -> {
            cluster.retry(job);
            assertThat(refusalOf(() -> cluster.retry(job)))
                    .isEqualTo("WRONG_STATE: job 1 is already queued or running again.");
        });

        assertThat(cluster.running()).hasSize(1);
    }

    @Test
    void revivedJobOutlivesAPurgeThatWasDecidedInTheSameBatch() {
        long job = cluster.submit(gpus(1).retries(0));
        cluster.exit(job, code(1));

        cluster.inOneBatch(() -> {
            cluster.scheduler.purge(List.of(job));
            cluster.retry(job);
        });

        assertThat(cluster.state(job)).isEqualTo(RUNNING);
    }

    @Test
    void revivedJobStillWaitsOutItsDelayAndGainsNoAgeMeanwhile() {
        long blocker = cluster.submit(gpus(1));
        long delayed = cluster.submit(gpus(1).delay(ofHours(5)));
        cluster.cancel(delayed);
        cluster.retry(delayed);
        assertThat(cluster.reason(delayed)).isEqualTo("delayed until 2030-01-01T05:00:00Z");

        cluster.advance(ofHours(4));
        long ready = cluster.submit(gpus(1));
        cluster.advance(ofHours(2));
        cluster.finishAll();

        assertThat(cluster.startOrder).containsExactly(blocker, ready, delayed);
    }
}
