package io.berth.scheduling;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static io.berth.scheduling.Refusals.refusalOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Settlement;
import io.berth.api.records.TaskRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettlementsTest {
    private final FakeCluster cluster = FakeCluster.withHeartbeats(Map.of("NODE_TIMEOUT", "20s"));
    private final FakeWorker worker = cluster.join("a", 1);

    @Test
    void settledJobKeepsItsGpuUntilItsProcessesAreGoneAndHandsItOnOnce() {
        List<Long> jobs = cluster.submit(3, gpus(1));
        long child = cluster.submit(gpus(0).after(jobs.get(0)));

        settle(jobs.get(0), success().setOutput(ByteString.copyFromUtf8("done by hand")));

        assertThat(worker.stopping).containsOnlyKeys(Ids.attempt(jobs.get(0), 0, 1));
        assertThat(cluster.states(jobs)).containsExactly(RUNNING, QUEUED, QUEUED);
        assertThat(cluster.state(child)).isEqualTo(QUEUED);
        cluster.obeyStops();
        cluster.report(worker, true);
        assertThat(cluster.states(jobs)).containsExactly(COMPLETED, RUNNING, QUEUED);
        assertThat(cluster.state(child)).isEqualTo(RUNNING);
        AttemptRecord attempt = cluster.lastAttempt(jobs.get(0));
        assertThat(attempt.getStdoutTail().toStringUtf8()).isEqualTo("done by hand");
        assertThat(attempt.getSettlement().getOverruled().getSignal()).isEqualTo(15);
    }

    @Test
    void failureStandsOverACleanExitThatWasOnItsWayAndIsNotRetried() {
        long job = cluster.submit(gpus(1).retries(3));
        worker.end(Ids.attempt(job, 0, 1), code(0), cluster.now);

        settle(job, failure().setError("bad\nweights"));
        cluster.advance(Duration.ofMinutes(2));

        assertThat(cluster.state(job)).isEqualTo(FAILED);
        assertThat(cluster.reason(job)).isEqualTo("settled as failed by root: bad weights");
        assertThat(cluster.attempts(job)).hasSize(1);
    }

    @Test
    void settlementOutlivesTheLeaderWhoseStopWasLost() {
        long job = cluster.submit(gpus(1));
        cluster.losingOrders = true;
        settle(job, success());
        assertThat(worker.stopping).isEmpty();

        cluster.restart();
        cluster.obeyStops();

        assertThat(cluster.state(job)).isEqualTo(COMPLETED);
    }

    @Test
    void jobOnASilentNodeEndsAsSettledWhenTheNodeIsGivenUp() {
        long job = cluster.submit(gpus(1).retries(3));
        worker.cutOff = true;

        settle(job, success());
        cluster.advance(Duration.ofSeconds(30));

        assertThat(cluster.state(job)).isEqualTo(COMPLETED);
    }

    @Test
    void whicheverComesFirstOfASettlementAndACancelStands() {
        long settled = cluster.submit(gpus(0));
        long cancelled = cluster.submit(gpus(0));

        settle(settled, failure());
        cluster.cancel(settled);
        cluster.cancel(cancelled);

        assertThat(refusalOf(() -> settle(settled, success()))).contains("WRONG_STATE", "being stopped");
        assertThat(refusalOf(() -> settle(cancelled, success()))).contains("WRONG_STATE");
        cluster.obeyStops();
        assertThat(cluster.states(List.of(settled, cancelled))).containsExactly(FAILED, CANCELLED);
    }

    @Test
    void onlyWhatRunsCanBeSettledAndARevivedJobStartsAfresh() {
        List<Long> jobs = cluster.submit(2, gpus(1));
        assertThat(refusalOf(() -> settle(jobs.get(1), success()))).contains("job 2 is not running");
        assertThat(refusalOf(() -> settle(99, success()))).contains("job 99 is not running");
        settle(jobs.get(0), failure());
        cluster.obeyStops();

        cluster.retry(jobs.get(0));
        cluster.finishAll();

        assertThat(cluster.states(jobs)).containsOnly(COMPLETED);
    }

    @Test
    void oneTaskOfAnArrayIsSettledAlone() {
        long job = cluster.submit(gpus(0).array(2));
        assertThat(refusalOf(() -> settle(job, success()))).contains("is an array");

        cluster.settle(Ids.parse(job + ".1"), success());
        cluster.cancel(job);
        cluster.obeyStops();

        assertThat(cluster.disk.tasksOf(job)).map(TaskRecord::getState).containsExactly(CANCELLED, COMPLETED);
    }

    @Test
    void gangIsSettledWholeOrFailedByOneRank() {
        cluster.join("b", 1);
        long whole = cluster.submit(gpus(0).gang(2));
        long broken = cluster.submit(gpus(0).gang(2).retries(3));
        assertThat(refusalOf(() -> settle(whole, success()))).contains("UNAVAILABLE", "still being started");
        cluster.heartbeat();

        settle(whole, success());
        cluster.settle(Ids.parse(broken + ".1"), failure());
        cluster.obeyStops();
        cluster.obeyStops();

        assertThat(cluster.states(List.of(whole, broken))).containsExactly(COMPLETED, FAILED);
        assertThat(cluster.reason(broken)).isEqualTo("rank 1 settled as failed by root");
    }

    private void settle(long job, Settlement.Builder settlement) {
        cluster.settle(Ids.job(job), settlement);
    }

    private static Settlement.Builder success() {
        return Settlement.newBuilder().setSuccess(true);
    }

    private static Settlement.Builder failure() {
        return Settlement.newBuilder();
    }
}
