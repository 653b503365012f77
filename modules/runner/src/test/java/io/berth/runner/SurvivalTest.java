package io.berth.runner;

import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.isRunning;
import static io.berth.runner.TestNode.gate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.berth.api.BerthException;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.server.Journals;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SurvivalTest {
    private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");

    @TempDir
    Path home;

    private TestNode node;

    @BeforeEach
    void createNode() {
        node = new TestNode(home, false);
    }

    @AfterEach
    void closeNode() {
        node.close();
    }

    @Test
    void jobsOutliveTheDaemonAndKeepTheirPidResultAndWalltime() throws IOException {
        node.connect();
        AttemptStatus stays = node.awaitStart(node.launch(node.command("sleep", "600")));
        AttemptStatus ends = node.awaitStart(node.launch(node.shell(gate("go") + "; echo done; exit 3")));
        AttemptStatus overruns =
                node.awaitStart(node.launch(node.command("sleep", "600").setWalltimeMs(300)));

        node.disconnect();
        node.open("go");
        await().until(() -> !isRunning(ends.getPid()) && !isRunning(overruns.getPid()));

        assertThat(node.connect()).hasSize(3).contains(stays);
        assertThat(node.awaitEnd(ends.getId()).getExit().getCode()).isEqualTo(3);
        assertThat(node.awaitEnd(ends.getId()).getStdoutTail().toStringUtf8()).isEqualTo("done\n");
        assertThat(node.awaitEnd(overruns.getId()).getExit().getStopCause()).isEqualTo(StopCause.STOP_WALLTIME);
        assertThat(node.disconnections).isEmpty();
    }

    @Test
    void anIdleSupervisorExitsAndLeavesItsUnforgottenResultsToTheNext() {
        node.connect();
        ProcessHandle first = node.supervisorProcess();
        AttemptStatus kept = node.run(node.shell("echo kept; exit 4"));
        node.supervisor().forget(node.run(node.command("true")).getId());

        node.disconnect();
        await().until(() -> !first.isAlive());

        assertThat(node.connect()).containsExactly(kept);
    }

    @Test
    void aRunningAttemptCannotBeForgotten() {
        node.connect();
        AttemptStatus running = node.awaitStart(node.launch(node.command("sleep", "600")));

        node.supervisor().forget(running.getId());
        node.disconnect();

        assertThat(node.connect()).containsExactly(running);
    }

    @Test
    void theSupervisorHasItsOwnSessionAndIgnoresInterruptAndHangUp() {
        node.connect();
        long pid = node.supervisorProcess().pid();

        AttemptStatus end = node.run(node.shell("kill -INT $PPID; kill -HUP $PPID; cut -d' ' -f6 /proc/$PPID/stat"));

        assertThat(end.getStdoutTail().toStringUtf8()).isEqualTo(pid + "\n");
        assertThat(node.supervisorProcess().pid()).isEqualTo(pid);
    }

    @Test
    void aSuccessorAdoptsTheJobsOfAKilledSupervisor() throws IOException {
        node.connect();
        ProcessHandle first = node.supervisorProcess();
        AttemptId ends = node.launch(node.shell(gate("go") + "; exit 3"));
        AttemptId cancelled =
                node.launch(node.shell("(setsid sh -c 'trap \"\" TERM; echo $$; exec sleep 600' &); exec sleep 600")
                        .setKillGraceMs(100));
        long orphan = node.awaitPids(cancelled, 1).get(0);
        List<AttemptStatus> before = List.of(node.awaitStart(ends), node.awaitStart(cancelled));
        AttemptId overruns = node.launch(node.command("sleep", "600").setWalltimeMs(1500));
        int overrunning = node.awaitStart(overruns).getPid();

        assertThat(node.greetingAfter(first::destroyForcibly)).containsAll(before);
        assertThat(node.disconnections).hasSize(1);

        assertThat(node.cancel(cancelled).getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
        assertThat(isRunning(orphan)).isFalse();
        assertThat(node.awaitEnd(overruns).getExit().getStopCause()).isEqualTo(StopCause.STOP_WALLTIME);
        assertThat(isRunning(overrunning)).isFalse();
        assertThat(node.hasEnded(ends)).isFalse();
        node.open("go");
        assertThat(node.awaitEnd(ends).getExit().getKind()).isEqualTo(Exit.Kind.UNKNOWN);
        assertThat(node.awaitEnd(ends).getExit().getDetail()).contains("supervisor was killed");
    }

    @Test
    void anExitThatWasSeenIsKeptWhenTheSupervisorIsKilledWaitingForLeftovers() throws IOException {
        node.connect();
        ProcessHandle first = node.supervisorProcess();
        AttemptId id = node.launch(node.shell("trap '' TERM; (" + gate("leave") + ") & exit 3"));
        Path process = Path.of("/proc/" + node.awaitStart(id).getPid());
        await().until(() -> !Files.exists(process));
        node.sync();

        node.greetingAfter(first::destroyForcibly);
        assertThat(node.hasEnded(id)).isFalse();
        node.open("leave");

        assertThat(node.awaitEnd(id).getExit().getCode()).isEqualTo(3);
    }

    @Test
    void noAttemptStartsTwiceWhenTheSupervisorIsKilledAmidLaunches() throws IOException {
        node.connect();
        ProcessHandle first = node.supervisorProcess();
        List<ProcessSpec.Builder> specs = IntStream.range(0, 300)
                .mapToObj(job -> node.shell("echo " + job + " >> ran"))
                .toList();
        specs.forEach(node::launch);
        node.awaitStart(specs.get(20).getId());

        node.greetingAfter(first::destroyForcibly);
        specs.forEach(node::launch);

        List<String> seenToExit = IntStream.range(0, specs.size())
                .filter(job -> node.awaitEnd(specs.get(job).getId()).getExit().getKind() == Exit.Kind.EXITED)
                .mapToObj(Integer::toString)
                .toList();
        assertThat(Files.readAllLines(home.resolve("ran")))
                .doesNotHaveDuplicates()
                .containsAll(seenToExit);
    }

    @Test
    void aJobWhosePidWasNeverJournaledIsFoundByItsMark() throws IOException {
        AttemptStatus running = startSleeperAndKillSupervisor();
        Journals.edit(
                node.directory, state -> state.clearBirth().getStatusBuilder().clearPid());

        assertThat(node.connect()).containsExactly(running);
        node.cancel(running.getId());
        assertThat(isRunning(running.getPid())).isFalse();
    }

    @Test
    void aStrangerThatReusedThePidIsLeftAlone() throws IOException {
        ProcessHandle stranger =
                ProcessHandle.of(startSleeperAndKillSupervisor().getPid()).orElseThrow();
        try {
            Journals.edit(node.directory, state -> state.setMark("another").setBirth(state.getBirth() - 1));

            assertThat(node.connect()).singleElement().matches(AttemptStatus::hasExit);
            assertThat(isRunning(stranger.pid())).isTrue();
        } finally {
            stranger.destroyForcibly();
        }
    }

    @Test
    void afterARebootRunningAttemptsAreUnknownAndNoPidIsTrusted() throws IOException {
        ProcessHandle stranger =
                ProcessHandle.of(startSleeperAndKillSupervisor().getPid()).orElseThrow();
        try {
            Journals.edit(node.directory, state -> {
                assertThat(state.getBootId()).isEqualTo(BootId.current());
                state.setBootId("an earlier boot");
            });

            Exit exit = node.connect().get(0).getExit();

            assertThat(exit.getKind()).isEqualTo(Exit.Kind.UNKNOWN);
            assertThat(exit.getDetail()).isEqualTo("the node rebooted while it ran");
            assertThat(isRunning(stranger.pid())).isTrue();
        } finally {
            stranger.destroyForcibly();
        }
    }

    @Test
    void whileTheJournalCannotBeWrittenNothingStartsAndNoResultIsLost() throws Exception {
        node.connect();
        ProcessHandle supervisor = node.supervisorProcess();
        AttemptId accepted = node.launch(node.shell(gate("go") + "; exit 3"));
        node.awaitStart(accepted);

        limit(supervisor, "--fsize=0:");
        Exit refused = node.run(node.command("touch", "ran")).getExit();
        node.open("go");
        AttemptStatus result = node.awaitEnd(accepted);
        node.disconnect();

        assertThat(refused.getKind()).isEqualTo(Exit.Kind.NOT_STARTED);
        assertThat(refused.getDetail()).contains("cannot write the supervisor's journal");
        assertThat(home.resolve("ran")).doesNotExist();
        assertThat(result.getExit().getCode()).isEqualTo(3);
        assertThat(node.connect()).contains(result);

        node.disconnect();
        limit(supervisor, "--fsize=unlimited:");
        await().until(() -> !supervisor.isAlive());
        assertThat(node.connect()).contains(result);
    }

    @Test
    void runningOutOfProcessesIsTheNodesFault() throws Exception {
        assumeFalse(Files.getAttribute(home, "unix:uid").equals(0), "root has no limit on processes");
        node.connect();
        limit(node.supervisorProcess(), "--nproc=1:");

        List<AttemptId> ids = IntStream.range(0, 50)
                .mapToObj(job -> node.launch(node.command("true")))
                .toList();

        assertThat(ids).extracting(id -> node.awaitEnd(id).getExit()).allSatisfy(exit -> {
            assertThat(exit.getKind()).isEqualTo(Exit.Kind.NOT_STARTED);
            assertThat(exit.getDetail()).startsWith("the node is out of processes");
        });
        assertThat(node.disconnections).isEmpty();
    }

    @Test
    void aDirectoryTooLongForASocketAddressWorks() throws IOException {
        node = new TestNode(Files.createDirectory(home.resolve("long name ".repeat(20))));
        node.connect();

        assertThat(node.run(node.shell("exit 9")).getExit().getCode()).isEqualTo(9);
    }

    @Test
    void daemonsThatStartTogetherShareOneSupervisorInTurn() {
        TestNode rival = new TestNode(home);
        node.beginConnecting();
        rival.beginConnecting();
        await().until(() -> node.greetings.size() + rival.greetings.size() > 0);
        TestNode winner = node.greetings.isEmpty() ? rival : node;
        node = node.greetings.isEmpty() ? node : rival;

        AttemptStatus running = winner.awaitStart(winner.launch(winner.command("sleep", "600")));
        assertThat(node.greetings).isEmpty();

        assertThat(node.greetingAfter(winner::disconnect)).containsExactly(running);
        assertThat(node.cancel(running.getId()).getSignal()).isEqualTo(15);
    }

    @Test
    void aSupervisorThatCannotStartIsReportedAndTriedAgain() throws IOException {
        Files.createFile(node.directory);
        node.beginConnecting();
        await().until(() -> !node.disconnections.isEmpty());

        Files.delete(node.directory);

        await().until(() -> !node.greetings.isEmpty());
        assertThat(node.disconnections).singleElement().asString().contains(node.directory.toString());
    }

    @Test
    void anUnsupportedSystemIsNamed() {
        assertThatThrownBy(() -> OperatingSystems.named("Plan 9"))
                .isInstanceOf(BerthException.class)
                .hasMessageContaining("cannot run jobs on Plan 9");
    }

    private AttemptStatus startSleeperAndKillSupervisor() {
        node.connect();
        ProcessHandle supervisor = node.supervisorProcess();
        AttemptStatus running = node.awaitStart(node.launch(node.command("sleep", "600")));
        node.disconnect();
        supervisor.destroyForcibly();
        await().until(() -> !supervisor.isAlive());
        return running;
    }

    private static void limit(ProcessHandle process, String limit) throws IOException, InterruptedException {
        assumeTrue(Files.exists(PRLIMIT), "needs prlimit from util-linux");
        assertThat(new ProcessBuilder(PRLIMIT.toString(), "--pid=" + process.pid(), limit)
                        .start()
                        .waitFor())
                .isZero();
    }
}
