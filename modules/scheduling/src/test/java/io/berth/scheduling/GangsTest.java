package io.berth.scheduling;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.api.v1.SubmitResponse;
import io.berth.scheduling.jobs.TaskRecords;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GangsTest {
    private final FakeCluster cluster = FakeCluster.withHeartbeats(Map.of("NODE_TIMEOUT", "1m"));
    private final FakeWorker a = cluster.join("a", 1);
    private final FakeWorker b = cluster.join("b", 1);
    private final FakeWorker c = cluster.join("c", 1);

    @Test
    void otherRanksAreLaunchedOnceRankZeroHasAPortAndAllMeetThere() {
        cluster.submit(gpus(1).gang(3));
        assertThat(cluster.launches()).hasSize(1);

        cluster.heartbeat();

        assertThat(cluster.launches())
                .map(launch -> launch.getRendezvous().getPort())
                .containsExactly(0, 29_500, 29_500);
        assertThat(cluster.launches())
                .map(launch -> List.copyOf(launch.getRendezvous().getHostsList()))
                .containsOnly(List.of("a.example", "b.example", "c.example"));
    }

    @Test
    void portOutlivesTheLeaderAndRankZero() {
        long gang = cluster.submit(gpus(1).gang(2));
        cluster.losingOrders = true;
        cluster.finish(gang);

        cluster.restart();

        assertThat(b.started)
                .singleElement()
                .returns(29_500, launch -> launch.getRendezvous().getPort());
        cluster.finish(gang);
        assertThat(cluster.state(gang)).isEqualTo(COMPLETED);
    }

    @Test
    void newLeaderLaunchesNoOtherRankBeforeThePortIsKnown() {
        cluster.submit(gpus(1).gang(2));
        a.cutOff = true;

        cluster.restart();

        assertThat(b.started).isEmpty();
    }

    @Test
    void oneRanksFailureStopsTheRestAndIsNamed() {
        long gang = start(gpus(1).gang(3).retries(0));

        cluster.exit(gang, 2, code(1));
        assertThat(cluster.state(gang)).isEqualTo(RUNNING);
        cluster.obeyStops();

        assertThat(cluster.state(gang)).isEqualTo(FAILED);
        assertThat(cluster.reason(gang)).isEqualTo("rank 2 exited with code 1 on c");
        assertThat(rankStates(gang)).containsExactly(CANCELLED, CANCELLED, FAILED);
    }

    @Test
    void blameGoesToTheRankThatEndedFirstNotTheOneHeardOfFirst() {
        long gang = start(gpus(1).gang(2).retries(0));
        b.end(Ids.attempt(gang, 1, 1), code(7), cluster.now);
        cluster.now += 100;

        cluster.exit(gang, 0, code(1));
        cluster.heartbeat();

        assertThat(cluster.reason(gang)).isEqualTo("rank 1 exited with code 7 on b");
    }

    @Test
    void stopsThatACrashSwallowedAreSentAgain() {
        long gang = start(gpus(1).gang(2));
        cluster.losingOrders = true;
        cluster.exit(gang, 1, code(1));

        cluster.restart();

        assertThat(a.stopping).containsOnlyKeys(Ids.attempt(gang, 0, 1));
    }

    @Test
    void retryRestartsEveryRankOnlyOnceAllAreGone() {
        long gang = start(gpus(1).gang(3).retries(1));
        cluster.exit(gang, 0, code(0));
        cluster.exit(gang, 1, code(1));
        cluster.restart();
        cluster.advance(ofMinutes(1));
        assertThat(cluster.running()).containsExactly(Ids.attempt(gang, 2, 1));

        cluster.obeyStops();
        assertThat(cluster.reason(gang))
                .startsWith("retry 1 of 1 is due")
                .endsWith("attempt 1 of rank 1 exited with code 1 on b");
        cluster.advance(ofSeconds(12));

        assertThat(cluster.running()).map(AttemptId::getNumber).containsExactly(2, 2, 2);
        cluster.finishAll();
        assertThat(cluster.state(gang)).isEqualTo(COMPLETED);
        assertThat(cluster.reason(gang)).isEmpty();
    }

    @Test
    void rankThatHasCompletedHandsItsGpuOn() {
        long gang = start(gpus(1).gang(3));
        long next = cluster.submit(gpus(1));

        cluster.exit(gang, 1, code(0));

        assertThat(cluster.nodeOf(next)).isEqualTo("b");
        assertThat(a.stopping).isEmpty();
    }

    @Test
    void gangOfWhichNoRankRanIsRequeuedAtNoCost() {
        a.unknownOwner = "ada";

        long gang = start(gpus(1).gang(2).retries(0));
        cluster.heartbeat();

        assertThat(b.isRunning(Ids.attempt(gang, 0, 2))).isTrue();
        assertThat(c.isRunning(Ids.attempt(gang, 1, 2))).isTrue();
    }

    @Test
    void rankThatNeverStartedCostsARetryIfAnotherRan() {
        b.unknownOwner = "ada";
        long gang = start(gpus(1).gang(2).retries(0));

        cluster.heartbeat();
        cluster.obeyStops();

        assertThat(cluster.state(gang)).isEqualTo(FAILED);
        assertThat(cluster.reason(gang)).isEqualTo("rank 1 did not start on b: it has no account ada");
    }

    @Test
    void cancelBeforeThePortIsKnownLaunchesNoOtherRank() {
        long gang = cluster.submit(gpus(1).gang(3));

        cluster.losingOrders = true;
        cluster.cancel(gang, 1);
        cluster.restart();
        cluster.obeyStops();

        assertThat(rankStates(gang)).containsOnly(CANCELLED);
        assertThat(cluster.reason(gang)).isEqualTo("cancelled by ada");
        assertThat(cluster.launches()).hasSize(1);
    }

    @Test
    void walltimeIsNotRetriedEvenIfItCrashedAnotherRankFirst() {
        long gang = start(gpus(1).gang(2).walltime(ofHours(1)));
        b.end(Ids.attempt(gang, 1, 1), code(143).setStopCause(StopCause.STOP_WALLTIME), cluster.now + 100);
        cluster.exit(gang, 0, code(1));

        cluster.advance(ofSeconds(2));

        assertThat(cluster.state(gang)).isEqualTo(FAILED);
        assertThat(cluster.reason(gang)).startsWith("rank 1: walltime of 1h exceeded");
    }

    @Test
    void lostWorkerStopsTheOtherRanksAndTheGangRestartsWithoutIt() {
        long gang = start(gpus(1).gang(2));
        b.cutOff = true;
        cluster.advance(ofMinutes(1));

        cluster.obeyStops();
        assertThat(cluster.reason(gang)).contains("rank 1 exit status unknown on b: worker lost");
        cluster.advance(ofSeconds(12));

        assertThat(a.isRunning(Ids.attempt(gang, 0, 2))).isTrue();
        assertThat(c.isRunning(Ids.attempt(gang, 1, 2))).isTrue();
    }

    @Test
    void revivedGangRunsItsCompletedRanksAgainUnderANewNumber() {
        long gang = start(gpus(1).gang(2).retries(0));
        cluster.exit(gang, 0, code(0));
        cluster.exit(gang, 1, code(1));
        assertThat(rankStates(gang)).containsExactly(COMPLETED, FAILED);
        assertThatThrownBy(() -> cluster.retry(gang, TaskRecords::endedBadly))
                .hasMessageContaining("Retry the whole job");

        cluster.retry(gang);
        cluster.heartbeat();

        assertThat(cluster.running()).containsExactly(Ids.attempt(gang, 0, 2), Ids.attempt(gang, 1, 2));
        cluster.finishAll();
        assertThat(cluster.state(gang)).isEqualTo(COMPLETED);
        assertThatThrownBy(() -> cluster.retry(gang)).hasMessageContaining("no failed or cancelled task");
    }

    @Test
    void waitingGangKeepsItsNodesButLetsHarmlessWorkPassAndNeverTimesOut() {
        long holder = cluster.submit(gpus(1).walltime(ofHours(1)));
        long gang = cluster.submit(gpus(1).gang(3));
        long tooLong = cluster.submit(gpus(1).walltime(ofHours(2)));
        long brief = cluster.submit(gpus(1).walltime(ofMinutes(30)));
        cluster.advance(ofMinutes(10));
        assertThat(cluster.runningJobs()).containsExactly(holder, brief);

        cluster.finish(brief);
        cluster.finish(holder);

        assertThat(cluster.states(List.of(gang, tooLong))).containsExactly(RUNNING, QUEUED);
    }

    @Test
    void gangThatTheClusterIsTooSmallForBlocksNothingAndFailsAfterGangTimeout() {
        SubmitResponse response = cluster.send(gpus(1).gang(4));
        long child = cluster.submit(gpus(0).after(1L));
        assertThat(response.getWarnings(0)).endsWith("It will wait until that changes, and fail after 5m.");
        assertThat(cluster.state(cluster.submit(gpus(1)))).isEqualTo(RUNNING);

        cluster.advance(ofSeconds(299));
        assertThat(cluster.state(1)).isEqualTo(QUEUED);
        cluster.advance(ofSeconds(1));

        assertThat(cluster.reason(1))
                .isEqualTo("needs 4 matching nodes, and the cluster still had 3 after gang_timeout, which is 5m");
        assertThat(cluster.states(List.of(1L, child))).containsOnly(FAILED);
    }

    @Test
    void gangThatLacksNodesStillTimesOutAfterARestart() {
        long gang = cluster.submit(gpus(0).gang(99));

        cluster.restart();
        cluster.advance(Duration.ofMinutes(6));

        assertThat(cluster.state(gang)).isEqualTo(FAILED);
        assertThat(cluster.reason(gang)).contains("gang_timeout");
    }

    @Test
    void nodeThatJoinsInTimeSavesTheGangThoughItIsDrained() {
        long gang = cluster.submit(gpus(1).gang(4));
        cluster.setDrained("a", true, "");
        cluster.advance(ofMinutes(4));

        cluster.join("d", 1);
        cluster.advance(ofMinutes(10));

        assertThat(cluster.state(gang)).isEqualTo(QUEUED);
    }

    @Test
    void lostNodeNoLongerCountsForAGang() {
        c.cutOff = true;
        cluster.advance(ofSeconds(10));
        long gang = cluster.submit(gpus(1).gang(3));

        cluster.advance(ofSeconds(349));
        assertThat(cluster.state(gang)).isEqualTo(QUEUED);
        cluster.advance(ofSeconds(1));

        assertThat(cluster.state(gang)).isEqualTo(FAILED);
    }

    private long start(Draft gang) {
        long id = cluster.submit(gang);
        cluster.heartbeat();
        return id;
    }

    private List<JobState> rankStates(long gang) {
        return cluster.disk.tasksOf(gang).stream().map(TaskRecord::getState).toList();
    }
}
