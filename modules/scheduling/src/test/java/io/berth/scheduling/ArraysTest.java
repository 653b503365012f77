package io.berth.scheduling;

import static io.berth.api.v1.JobState.CANCELLED;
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
import io.berth.api.records.AttemptId;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.Explanation.Verdict;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArraysTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker worker = cluster.join("a", 2);

    @Test
    void millionTasksAreOneSmallRecordFromSubmissionToCancel() {
        long array = cluster.submit(gpus(1).array(1_000_000));
        assertThat(cluster.scheduler.waitReasons(List.of(array), cluster.now)).containsOnlyKeys(array);

        cluster.restart();
        cluster.cancel(array);
        cluster.finishAll();

        assertThat(cluster.state(array)).isEqualTo(CANCELLED);
        assertThat(cluster.disk.tasks).containsOnlyKeys("1.0", "1.1");
        assertThat(cluster.record(array).getSerializedSize()).isLessThan(200);
    }

    @Test
    void arrayCountsOnceAgainstTheQueueLimit() {
        FakeCluster small = new FakeCluster(Map.of("MAX_QUEUE_SIZE", "2"));

        small.submit(2, gpus(1).array(1000));

        assertThat(small.scheduler.waitingJobs()).isEqualTo(2);
    }

    @Test
    void tasksRunOnceEachInTheOrderOfTheirSteppedIndices() {
        long array = cluster.submit(gpus(1).array(5, 20, 4));

        cluster.finishAll();

        assertThat(startedIndices()).containsExactly(5, 9, 13, 17);
        assertThat(cluster.record(array))
                .returns(COMPLETED, JobRecord::getState)
                .returns(4, JobRecord::getCompletedTasks);
    }

    @Test
    void listedIndicesRunOnceEachThroughARestart() {
        long array = cluster.submit(gpus(1).arrayOf(0, 1, 4, 90));

        cluster.restart();
        cluster.finishAll();

        assertThat(startedIndices()).containsExactly(0, 1, 4, 90);
        assertThat(cluster.state(array)).isEqualTo(COMPLETED);
    }

    @Test
    void limitOnRunningTasksHoldsThroughARestartAndBlocksNobody() {
        long array = cluster.submit(gpus(0.25).array(10).atOnce(3));
        cluster.restart();
        assertThat(cluster.why(array))
                .returns(Verdict.CAPPED, Explanation::getVerdict)
                .returns("waiting for its own tasks: 3 running, which is the array's limit", Explanation::getReason);

        cluster.exit(array, 1, code(0));

        assertThat(cluster.running()).map(AttemptId::getIndex).containsExactly(0, 2, 3);
        assertThat(cluster.state(cluster.submit(gpus(1)))).isEqualTo(RUNNING);
    }

    @Test
    void taskInBackOffHoldsUpNoOtherAndGoesFirstWhenDue() {
        long array = cluster.submit(gpus(2).array(3));

        cluster.exit(array, code(1));
        cluster.advance(ofSeconds(10));
        cluster.finishAll();

        assertThat(startedIndices()).containsExactly(0, 1, 0, 2);
        assertThat(cluster.state(array)).isEqualTo(COMPLETED);
    }

    @Test
    void failedTaskLetsTheRestRunAndThenFailsTheArrayByName() {
        long array = cluster.submit(gpus(2).array(4).retries(0));
        cluster.cancel(array, 3);

        List.of(0, 7, 8).forEach(exitCode -> cluster.exit(array, code(exitCode)));

        assertThat(cluster.record(array))
                .returns(FAILED, JobRecord::getState)
                .returns("task 1.1 exited with code 7 on a", JobRecord::getReason)
                .returns(1, JobRecord::getCompletedTasks)
                .returns(2, JobRecord::getFailedTasks)
                .returns(1, JobRecord::getCancelledTasks);
    }

    @Test
    void oneTaskCanBeCancelledWhetherItRunsIsNextOrIsFarBack() {
        long array = cluster.submit(gpus(1).array(7));

        List.of(5, 1, 3, 2)
                .forEach(index -> assertThat(cluster.cancel(array, index)).isTrue());
        cluster.restart();
        assertThat(worker.stopping).containsOnlyKeys(Ids.attempt(array, 1, 1));
        cluster.finishAll();

        assertThat(startedIndices()).containsExactly(0, 1, 4, 6);
        assertThat(cluster.record(array))
                .returns(CANCELLED, JobRecord::getState)
                .returns("task 1.5 cancelled by ada", JobRecord::getReason)
                .returns(3, JobRecord::getCompletedTasks)
                .returns(4, JobRecord::getCancelledTasks);
    }

    @Test
    void cancellingATaskThatHasEndedOrDoesNotExistChangesNothing() {
        long array = cluster.submit(gpus(1).array(0, 10, 2));
        long plain = cluster.submit(gpus(0));
        cluster.finish(array);
        cluster.cancel(array, 10);
        List<JobRecord> before = cluster.disk.liveJobs();

        assertThat(List.of(0, 10, 7, 12, -2)).noneMatch(index -> cluster.cancel(array, index));
        assertThat(cluster.cancel(plain, 7)).isFalse();

        assertThat(cluster.disk.liveJobs()).isEqualTo(before);
    }

    @Test
    void limitOnCancelsAheadOfTurnSparesTasksWhoseTurnHasCome() {
        long array = cluster.submit(gpus(2).array(1_000_000));
        cluster.exit(array, code(1));
        cluster.disk.jobs.put(
                array,
                cluster.record(array).toBuilder()
                        .addAllSkippedTasks(IntStream.range(100, 10_100).boxed().toList())
                        .build());
        cluster.restart();

        assertThat(refusalOf(() -> cluster.cancel(array, 50))).startsWith("TOO_LARGE: 10000 tasks of job 1");
        assertThat(List.of(0, 1, 2)).allMatch(index -> cluster.cancel(array, index));
    }

    @Test
    void listedCommandsReachTheirTasksAfterARestartToo() {
        cluster.submit(gpus(2).from("echo a", "echo 'b c'", "echo ž"));

        cluster.restart();
        cluster.finishAll();

        assertThat(worker.started)
                .map(launch -> launch.getSpec().getArgv(0).toStringUtf8())
                .containsExactly("echo a", "echo 'b c'", "echo ž");
    }

    @Test
    void arrayEndsWhenItsLastTaskDidInWhateverOrderTheNewsComes() {
        long array = cluster.submit(gpus(1).array(2));
        cluster.advance(ofMinutes(1));
        worker.end(Ids.attempt(array, 1, 1), code(0), cluster.now);
        cluster.advance(ofMinutes(1));
        worker.end(Ids.attempt(array, 0, 1), code(0), cluster.now);
        long lastEnd = cluster.now;

        cluster.restartAfter(ofHours(1));

        assertThat(cluster.record(array).getEndTime()).isEqualTo(lastEnd);
    }

    private List<Integer> startedIndices() {
        return worker.started.stream().map(launch -> launch.getId().getIndex()).toList();
    }
}
