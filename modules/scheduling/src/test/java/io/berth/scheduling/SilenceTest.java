package io.berth.scheduling;

import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.records.StopCause;
import io.berth.api.v1.NodeState;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SilenceTest {
    private final FakeCluster cluster = FakeCluster.withHeartbeats(Map.of());
    private final FakeWorker a = cluster.join("a", 2);

    @Test
    void silentNodeTakesNoNewWorkAndKeepsItsJobsIfItReturnsInTime() {
        long running = cluster.submit(gpus(1));
        a.cutOff = true;
        cluster.advance(ofSeconds(9));
        assertThat(stateOfA()).isEqualTo(NodeState.READY);
        cluster.advance(ofSeconds(1));
        assertThat(stateOfA()).isEqualTo(NodeState.UNREACHABLE);
        long waiting = cluster.submit(gpus(1));
        assertThat(cluster.reason(waiting))
                .isEqualTo("waiting for a: its worker has not reported since 2030-01-01T00:00:00Z");
        assertThat(cluster.reason(running))
                .isEqualTo(
                        "a has been silent since 2030-01-01T00:00:00Z, and is waited for until 2030-01-01T00:05:00Z (node_timeout); what ran there then counts as lost");

        cluster.advance(ofSeconds(280));
        a.cutOff = false;
        cluster.advance(ofMinutes(10));

        assertThat(cluster.runningJobs()).containsExactly(running, waiting);
        assertThat(a.stopping).isEmpty();
    }

    @Test
    void afterNodeTimeoutItsAttemptsAreLostAndRetriedIfTheyHaveRetries() {
        long once = cluster.submit(gpus(1).retries(0));
        long retried = cluster.submit(gpus(1).retries(1));
        cluster.join("b", 2);
        a.cutOff = true;

        cluster.advance(ofSeconds(299));
        assertThat(cluster.state(once)).isEqualTo(RUNNING);
        cluster.advance(ofSeconds(11));

        assertThat(cluster.state(once)).isEqualTo(FAILED);
        assertThat(cluster.reason(once)).isEqualTo("exit status unknown on a: worker lost, as it was silent for 5m");
        assertThat(cluster.nodeOf(retried)).isEqualTo("b");
    }

    @Test
    void returningNodeKillsWhatWasReplacedBeforeItStartsAnything() {
        long job = cluster.submit(gpus(1));
        a.cutOff = true;
        cluster.advance(ofMinutes(6));

        a.cutOff = false;
        cluster.advance(ofSeconds(4));
        assertThat(a.stopping).containsOnlyKeys(Ids.attempt(job, 0, 1));
        assertThat(cluster.reason(job))
                .isEqualTo("waiting for a: it is first killing 1 attempt given up while it was away");

        cluster.obeyStops();
        assertThat(cluster.running()).containsExactly(Ids.attempt(job, 0, 2));
    }

    @Test
    void lateExitFromReplacedAttemptDoesNotFinishTheJob() {
        long job = cluster.submit(gpus(1));
        cluster.join("b", 1);
        a.cutOff = true;
        cluster.advance(ofMinutes(6));

        a.end(Ids.attempt(job, 0, 1), code(0), cluster.now);
        a.cutOff = false;
        cluster.advance(ofSeconds(4));

        assertThat(cluster.state(job)).isEqualTo(RUNNING);
        assertThat(stateOfA()).isEqualTo(NodeState.READY);
    }

    @Test
    void newLeaderCountsTheTimeoutFromItsOwnStart() {
        long job = cluster.submit(gpus(1).retries(0));
        a.cutOff = true;
        cluster.advance(ofMinutes(4));

        cluster.restartAfter(ofHours(1));
        cluster.advance(ofSeconds(299));
        assertThat(cluster.state(job)).isEqualTo(RUNNING);
        cluster.advance(ofSeconds(1));

        assertThat(cluster.state(job)).isEqualTo(FAILED);
    }

    @ParameterizedTest
    @ValueSource(longs = {11_000, 3_600_000, -3_600_000})
    void leaderThatWasFrozenOrWhoseClockJumpedBlamesNobody(long jumpMs) {
        long job = cluster.submit(gpus(1).retries(0));

        cluster.now += jumpMs;
        cluster.commit();

        assertThat(stateOfA()).isEqualTo(NodeState.READY);
        assertThat(cluster.state(job)).isEqualTo(RUNNING);
    }

    @ParameterizedTest
    @ValueSource(longs = {-3_600_000, 3_600_000})
    void workerWhoseClockIsAnHourOffStartsPromptlyAndIsNotLost(long skewMs) {
        a.clockSkewMs = skewMs;
        cluster.advance(ofMinutes(6));
        long job = cluster.submit(gpus(1).walltime(ofSeconds(10)));
        assertThat(a.walltimesMs).containsValue(10_000L);

        cluster.advance(ofSeconds(10));
        cluster.exit(job, code(143).setStopCause(StopCause.STOP_WALLTIME));

        assertThat(cluster.record(job).getEndTime() - cluster.record(job).getSubmitTime())
                .isEqualTo(10_000);
    }

    private NodeState stateOfA() {
        return cluster.nodeViews.get("a").getState();
    }
}
