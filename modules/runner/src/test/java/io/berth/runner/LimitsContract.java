package io.berth.runner;

import static io.berth.runner.Hogs.holding;
import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.isRunning;
import static io.berth.runner.TestNode.gate;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.AttemptId;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.server.Journals;
import io.berth.runner.wire.Limits;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What holds whether a node has cgroups or only watches. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LimitsContract {
    private static final String BUSY = "i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done";

    TestNode node;

    abstract TestNode connect(Path home);

    @BeforeAll
    void start(@TempDir Path home) {
        node = connect(home);
    }

    @AfterAll
    void stop() {
        if (node != null) {
            node.close();
        }
    }

    @Test
    void processesThatPassTheLimitOnlyTogetherAreAllKilledWithNoGrace() throws IOException {
        AttemptId bystander = node.launch(limited(256, holding(40)));
        node.awaitPids(bystander, 1);

        AttemptId id = node.launch(
                limited(64, "trap '' TERM; sleep 600 & echo $!; for i in 1 2 3; do " + holding(40) + " & done; wait"));

        Exit exit = node.awaitEnd(id).getExit();
        assertThat(exit.getStopCause()).isEqualTo(StopCause.STOP_MEMORY);
        assertThat(exit.getUsed().getPeakMemoryMb()).isBetween(56, 140);
        assertThat(isRunning(node.awaitPids(id, 1).get(0))).isFalse();
        assertThat(node.cancel(bystander).getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
    }

    @Test
    void withNoLimitNothingIsCappedAndThePeakIsReported() throws IOException {
        AttemptId id = node.launch(node.shell(holding(100)));
        awaitPeak(id, 85);

        assertThat(node.cancel(id).getUsed().getPeakMemoryMb()).isBetween(85, 120);
    }

    @Test
    void pagesThatForkedWorkersShareCountOnce() throws IOException {
        AttemptId id = node.launch(limited(
                150,
                "data=$(head -c 8000000 /dev/zero | tr '\\0' x); for i in $(seq 40); do (sleep 600; :) & done; "
                        + holding(60)));
        awaitPeak(id, 58);

        assertThat(node.cancel(id).getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
    }

    @Test
    void filesThatAJobReadsCountNeitherAgainstItsLimitNorAsItsPeak() {
        Exit exit = node.run(limited(64, "truncate -s 150M sparse && cat sparse >/dev/null"))
                .getExit();

        assertThat(exit)
                .returns(StopCause.NOT_STOPPED, Exit::getStopCause)
                .returns(Exit.Kind.EXITED, Exit::getKind)
                .returns(0, Exit::getCode);
        assertThat(exit.getUsed().getPeakMemoryMb()).isLessThan(32);
    }

    @Test
    void aKillFromElsewhereIsNotBlamedOnMemory() {
        assertThat(node.run(limited(64, "kill -9 $$")).getExit())
                .returns(9, Exit::getSignal)
                .returns(StopCause.NOT_STOPPED, Exit::getStopCause);
    }

    @Test
    void cpuTimeCountsChildrenThatHaveEndedAndOrphansOnce() throws IOException {
        String measured = "sh -c '" + BUSY + "; cut -d \" \" -f 14,15 /proc/$$/stat; exec $0' ";
        AttemptId id = node.launch(node.shell(measured + "true; (" + measured + "'sleep 600' &); " + gate("measured")));
        await().until(() -> node.stdout(id).lines().count() == 2);
        node.open("measured");

        double reported = node.awaitEnd(id).getExit().getUsed().getCpuSeconds();

        double busy = Arrays.stream(node.stdout(id).strip().split("\\s+"))
                        .mapToLong(Long::parseLong)
                        .sum()
                / 100.0;
        assertThat(busy).isPositive();
        assertThat(reported).isBetween(busy, 2 * busy);
    }

    @Test
    void aSuccessorOfTheSupervisorKeepsThePeakAndTheLimit() throws IOException {
        AttemptId stays = node.launch(node.shell("{ " + holding(60) + "; } & " + gate("never")));
        AttemptId grows = node.launch(limited(64, gate("grow") + "; " + holding(100) + "; sleep 600"));
        awaitPeak(stays, 50);
        node.awaitStart(grows);

        node.greetingAfter(node.supervisorProcess()::destroyForcibly);
        node.open("grow");

        assertThat(node.awaitEnd(grows).getExit().getStopCause()).isEqualTo(StopCause.STOP_MEMORY);
        assertThat(node.cancel(stays).getUsed().getPeakMemoryMb()).isBetween(50, 80);
    }

    ProcessSpec.Builder limited(int memoryMb, String line) {
        return node.shell(line).setLimits(Limits.newBuilder().setCpuMillis(1000).setMemoryMb(memoryMb));
    }

    private void awaitPeak(AttemptId id, int mebibytes) {
        await().until(() -> node.hasEnded(id)
                || Journals.stateOf(node.directory, id).getUsed().getPeakMemoryMb() >= mebibytes);
    }
}
