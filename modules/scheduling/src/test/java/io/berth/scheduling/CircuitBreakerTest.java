package io.berth.scheduling;

import static io.berth.scheduling.Draft.gpus;
import static io.berth.scheduling.FakeCluster.code;
import static io.berth.scheduling.FakeCluster.withoutStatus;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.NodeState;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CircuitBreakerTest {
    private final FakeCluster cluster = new FakeCluster();
    private final FakeWorker worker = cluster.join("a", 4);

    @ParameterizedTest
    @EnumSource(
            value = Exit.Kind.class,
            names = {"NOT_STARTED", "UNKNOWN"})
    void threeFaultsInARowBlockTheNodeForFiveMinutes(Exit.Kind kind) {
        long array = cluster.submit(gpus(4).array(9).retries(0));
        for (int fault = 0; fault < 3; fault++) {
            assertThat(stateOfNode()).isEqualTo(NodeState.READY);
            cluster.advance(ofSeconds(1));
            cluster.exit(array, withoutStatus(kind, "the supervisor died"));
        }

        cluster.advance(ofMinutes(5).minusMillis(1));
        assertThat(stateOfNode()).isEqualTo(NodeState.BLOCKED);
        assertThat(cluster.reason(array))
                .isEqualTo("waiting for a: it is blocked until 2030-01-01T00:05:03Z after 3 failures in a row"
                        + " that were its own fault, the last because the supervisor died");

        cluster.advance(ofMillis(1));
        assertThat(stateOfNode()).isEqualTo(NodeState.READY);
        assertThat(cluster.runningJobs()).containsExactly(array);
    }

    @Test
    void jobThatABlockedNodeKeptTurningAwayRunsElsewhere() {
        cluster.join("b", 8);
        long job = cluster.submit(gpus(1).retries(0));

        for (int fault = 0; fault < 3; fault++) {
            cluster.advance(ofMillis(5));
            cluster.exit(job, withoutStatus(Exit.Kind.NOT_STARTED, "no log could be made"));
        }

        assertThat(cluster.nodeOf(job)).isEqualTo("b");
    }

    @Test
    void whatAJobDoesWrongNeverBlocksANode() {
        for (Exit.Builder exit : List.of(
                code(1),
                code(127),
                Exit.newBuilder().setKind(Exit.Kind.SIGNALLED).setSignal(9),
                withoutStatus(Exit.Kind.START_FAILED, "no such program"),
                withoutStatus(Exit.Kind.UNKNOWN, "killed").setStopCause(StopCause.STOP_WALLTIME))) {
            for (int failure = 0; failure < 5; failure++) {
                runOne(exit);
                assertThat(stateOfNode()).as("after %s", exit).isEqualTo(NodeState.READY);
            }
        }
    }

    @Test
    void attemptThatRunsToItsOwnEndBreaksTheRow() {
        Exit.Builder fault = withoutStatus(Exit.Kind.UNKNOWN, "the supervisor died");

        List.of(fault, fault, code(1), fault, fault).forEach(this::runOne);
        assertThat(stateOfNode()).isEqualTo(NodeState.READY);

        runOne(fault);
        assertThat(stateOfNode()).isEqualTo(NodeState.BLOCKED);
    }

    @Test
    void oneRebootIsOneFaultHoweverManyJobsItTakesDown() {
        cluster.submit(4, gpus(1));
        cluster.advance(ofMinutes(1));

        worker.reboot();
        cluster.report(worker, true);
        cluster.advance(ofSeconds(10));

        assertThat(cluster.running()).hasSize(4);
    }

    private void runOne(Exit.Builder exit) {
        long job = cluster.submit(gpus(1).retries(0));
        cluster.advance(ofSeconds(1));
        cluster.exit(job, exit);
    }

    private NodeState stateOfNode() {
        return cluster.nodeViews.get("a").getState();
    }
}
