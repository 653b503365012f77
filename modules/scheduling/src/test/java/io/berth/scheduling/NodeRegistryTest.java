package io.berth.scheduling;

import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.scheduling.Draft.gpus;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Ids;
import io.berth.api.v1.NodeState;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeRegistryTest {
    private final FakeCluster cluster = FakeCluster.withHeartbeats(Map.of());
    private final FakeWorker a = cluster.join("a", 2);

    @Test
    void nameOfALiveNodeIsRefusedAlsoJustAfterAFailover() {
        cluster.crash();

        assertThatThrownBy(() -> cluster.join(namesake()))
                .hasMessageContaining("NAME_TAKEN: the node name 'a' belongs to another machine at a.example");
        cluster.commit();
        assertThat(cluster.disk.nodes.get("a").getId()).isEqualTo("id-a");
    }

    @Test
    void nameOfASilentNodePassesToTheNewcomerAndTheOldAttemptsAreLost() {
        long job = cluster.submit(gpus(2).retries(1));
        a.cutOff = true;
        cluster.advance(ofSeconds(10));

        FakeWorker newcomer = cluster.join(namesake());
        cluster.advance(ofMinutes(6));

        assertThat(cluster.attempts(job).get(0).getExit().getDetail())
                .isEqualTo("worker lost, as another machine took its name");
        assertThat(newcomer.isRunning(Ids.attempt(job, 0, 2))).isTrue();
        assertThat(cluster.state(job)).isEqualTo(RUNNING);
    }

    @Test
    void expelledNodeIsForgottenAndItsTaskIsRetriedElsewhere() {
        long job = cluster.submit(gpus(2).retries(1));
        FakeWorker other = cluster.join("b", 2);
        a.cutOff = true;

        assertThat(cluster.scheduler.expel("a", cluster.now)).isEqualTo(1);
        cluster.commit();
        cluster.advance(ofSeconds(30));

        assertThat(cluster.disk.nodes).containsOnlyKeys("b");
        assertThat(cluster.attempts(job).get(0).getExit().getDetail())
                .isEqualTo("worker lost, as its certificate was revoked");
        assertThat(other.isRunning(Ids.attempt(job, 0, 2))).isTrue();
        assertThat(cluster.scheduler.expel("a", cluster.now)).isZero();
    }

    @Test
    void anOfferThatChangesBetweenRegistrationsIsStored() {
        a.offer.setMemoryMb(1024);
        cluster.report(a, false);

        assertThat(cluster.disk.nodes.get("a").getMemoryMb()).isEqualTo(1024);
    }

    @Test
    void copyOfALiveNodesHomeIsRefused() {
        FakeWorker copy = FakeWorker.of("b", 2);
        copy.offer.setId("id-a");

        assertThatThrownBy(() -> cluster.join(copy)).hasMessageContaining("NAME_TAKEN: this node has the id of 'a'");
    }

    @Test
    void drainedNodeFinishesItsJobsAndTakesNoMoreUntilResumedEvenAfterARestart() {
        long running = cluster.submit(gpus(1));

        assertThat(cluster.setDrained("a", true, "new fans").getRunningTasks()).isEqualTo(1);
        long waiting = cluster.submit(gpus(1));
        cluster.restart();
        cluster.finish(running);

        assertThat(cluster.state(running)).isEqualTo(COMPLETED);
        assertThat(cluster.nodeViews.get("a").getState()).isEqualTo(NodeState.DRAINING);
        assertThat(cluster.reason(waiting)).isEqualTo("waiting for a: it was drained by root (new fans)");
        cluster.setDrained("a", false, "");
        assertThat(cluster.state(waiting)).isEqualTo(RUNNING);
    }

    @Test
    void drainOutlastsANewName() {
        cluster.setDrained("a", true, "");
        a.offer.setName("b");

        cluster.restart();

        assertThat(cluster.nodeViews.get("b").getReason()).isEqualTo("it was drained by root");
    }

    @Test
    void drainingAnUnknownNodeNamesTheKnownOnes() {
        cluster.join("b", 0);

        assertThatThrownBy(() -> cluster.setDrained("c", true, ""))
                .hasMessage("NOT_FOUND: no node is named 'c'. The workers are a, b.");
    }

    @Test
    void stoppingMasterStartsNothingEvenOnANodeThatJoinsLater() {
        cluster.submit(gpus(2));
        long waiting = cluster.submit(gpus(2));

        cluster.scheduler.stopStarting();
        cluster.finishAll();
        cluster.join("b", 2);

        assertThat(cluster.reason(waiting)).isEqualTo("waiting for a: the only master is stopping");
    }

    private static FakeWorker namesake() {
        FakeWorker worker = FakeWorker.of("a", 2);
        worker.offer.setId("another-id").setAddress("elsewhere");
        return worker;
    }
}
