package io.berth.runner;

import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.isRunning;
import static io.berth.runner.StandInDaemon.utf8;
import static io.berth.runner.TestNode.gate;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.AttemptId;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With no cgroup to tell which processes belong to an attempt. */
class StoppingTest {
    private static final String SLEEPER = "sh -c 'echo $$; exec sleep 600'";
    private static final String DEAF_SLEEPER = "sh -c 'trap \"\" TERM; echo $$; exec sleep 600'";

    @TempDir
    static Path home;

    private static TestNode node;

    @BeforeAll
    static void connect() {
        node = new TestNode(home, false);
        node.connect();
    }

    @AfterAll
    static void disconnect() {
        node.close();
        assertThat(node.disconnections).isEmpty();
    }

    @Test
    void aThreeLevelTreeWhoseLeafIgnoresTermIsGoneAfterTheGrace() throws IOException {
        AttemptId id = node.launch(node.shell("echo $$; sh -c 'echo $$; eval \"$LEAF\"; true'; true")
                .addEnvironment(utf8("LEAF=" + DEAF_SLEEPER))
                .setKillGraceMs(200));
        List<Long> pids = node.awaitPids(id, 3);

        Exit exit = node.cancel(id);

        assertThat(pids).noneMatch(StandInDaemon::isRunning);
        assertThat(exit.getSignal()).isEqualTo(15);
        assertThat(exit.getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
    }

    @Test
    void termReachesOrphansInNewSessionsAndSparesAnotherJobs() throws IOException {
        AttemptId other = node.launch(node.shell("(setsid " + SLEEPER + " &); exec sleep 600"));
        long othersOrphan = node.awaitPids(other, 1).get(0);
        AttemptId id = node.launch(node.shell("for i in $(seq 50); do (setsid " + SLEEPER + " &); done; sleep 600"));
        List<Long> orphans = node.awaitPids(id, 50);

        node.cancel(id);

        assertThat(orphans).noneMatch(StandInDaemon::isRunning);
        assertThat(isRunning(othersOrphan)).isTrue();
        node.cancel(other);
        assertThat(isRunning(othersOrphan)).isFalse();
    }

    @Test
    void aChildWithoutSessionOrMarkIsRememberedWhenTermTakesItsParent() throws IOException {
        AttemptId bystander = node.launch(node.command("sleep", "600"));
        AttemptId id = node.launch(
                node.shell("env -i setsid " + DEAF_SLEEPER + " & wait").setKillGraceMs(100));
        long child = node.awaitPids(id, 1).get(0);

        node.cancel(id);

        assertThat(isRunning(child)).isFalse();
        node.cancel(bystander);
    }

    @Test
    void aJobCleansUpUndisturbedAndItsOwnExitCodeIsReported() throws IOException {
        AttemptId id = node.launch(node.shell("trap 'sleep 0.3 && echo saved; exit 7' TERM; " + SLEEPER + " & wait"));
        node.awaitPids(id, 1);

        node.supervisor().stop(id, StopCause.STOP_SHUTDOWN);
        Exit exit = node.cancel(id);

        assertThat(node.stdout(id)).endsWith("\nsaved\n");
        assertThat(exit.getCode()).isEqualTo(7);
        assertThat(exit.getStopCause()).isEqualTo(StopCause.STOP_SHUTDOWN);
    }

    @Test
    void aSuspendedJobIsWokenToReceiveTerm() {
        AttemptId id = node.launch(node.shell("trap 'exit 5' TERM; kill -STOP $$; sleep 600"));
        Path stat = Path.of("/proc/" + node.awaitStart(id).getPid() + "/stat");
        await().until(() -> Files.readString(stat).contains(") T "));

        assertThat(node.cancel(id).getCode()).isEqualTo(5);
    }

    @Test
    void theWalltimeStopsAJobAndNeverEarly() {
        Exit exit = node.run(node.command("sleep", "600").setWalltimeMs(200)).getExit();

        assertThat(exit.getSignal()).isEqualTo(15);
        assertThat(exit.getStopCause()).isEqualTo(StopCause.STOP_WALLTIME);
        assertThat(exit.getRunMs()).isGreaterThanOrEqualTo(200);
    }

    @Test
    void theLargestWalltimeDoesNotWrapAround() {
        assertThat(node.run(node.command("true").setWalltimeMs(Long.MAX_VALUE))
                        .getExit()
                        .getStopCause())
                .isEqualTo(StopCause.NOT_STOPPED);
    }

    @Test
    void aStopRightBehindItsLaunchIsNotLost() {
        List<AttemptId> ids = Stream.generate(() -> {
                    AttemptId id = node.launch(node.command("sleep", "600"));
                    node.supervisor().stop(id, StopCause.STOP_CANCELLED);
                    return id;
                })
                .limit(100)
                .toList();

        assertThat(ids)
                .allSatisfy(id ->
                        assertThat(node.awaitEnd(id).getExit().getSignal()).isEqualTo(15));
    }

    @Test
    void aStopThatOvertakesItsLaunchKeepsItFromStarting() {
        ProcessSpec.Builder spec = node.command("touch", "overtaken");

        Exit exit = node.cancel(spec.getId());
        node.launch(spec);
        node.sync();

        assertThat(exit.getKind()).isEqualTo(Exit.Kind.NOT_STARTED);
        assertThat(exit.getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
        assertThat(node.reportsOf(spec.getId()))
                .hasSize(2)
                .allMatch(status -> status.getExit().equals(exit));
    }

    @Test
    void theEndIsReportedOnlyWhenTheLastLeftoverIsGone() throws IOException {
        AttemptId id = node.launch(node.shell("echo $$; env -i sh -c 'trap \"\" TERM; echo $$; " + gate("leave")
                + "' & " + gate("exit") + "; exit 3"));
        List<Long> pids = node.awaitPids(id, 2);
        node.open("exit");
        await().until(() -> !Files.exists(Path.of("/proc/" + pids.get(0))));
        node.supervisor().stop(id, StopCause.STOP_CANCELLED);
        node.sync();
        assertThat(node.hasEnded(id)).isFalse();

        node.open("leave");

        Exit exit = node.awaitEnd(id).getExit();
        assertThat(exit.getCode()).isEqualTo(3);
        assertThat(exit.getStopCause()).isEqualTo(StopCause.NOT_STOPPED);
    }

    @Test
    void leftoversThatAreStillChangingSessionAndProgramAreFound() throws IOException {
        AttemptId bystander = node.launch(node.command("sleep", "600"));
        List<AttemptId> ids = Stream.generate(() -> node.launch(node.shell("setsid env env env sleep 600 & echo $!")))
                .limit(200)
                .toList();

        for (AttemptId id : ids) {
            assertThat(node.awaitEnd(id).getExit().getKind()).isEqualTo(Exit.Kind.EXITED);
            assertThat(isRunning(Long.parseLong(node.stdout(id).strip()))).isFalse();
        }
        node.cancel(bystander);
    }

    @Test
    void aStrayIsKilledOnceNoAttemptIsLeft() throws IOException {
        AttemptId bystander = node.launch(node.command("sleep", "600"));
        AttemptId id = node.launch(node.shell("env -i setsid " + SLEEPER + " & " + gate("stray")));
        long stray = node.awaitPids(id, 1).get(0);
        node.open("stray");
        node.awaitEnd(id);
        assertThat(isRunning(stray)).isTrue();

        node.cancel(bystander);

        await().until(() -> !isRunning(stray));
    }
}
