package io.berth.runner;

import static io.berth.runner.StandInDaemon.await;
import static io.berth.runner.StandInDaemon.isRunning;
import static io.berth.runner.StandInDaemon.utf8;
import static io.berth.runner.TestNode.ENDLESS_MILLIS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.runner.wire.Here;
import io.berth.runner.wire.HereAnswer;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The caller is a shell that reads what to start from the test. */
class HereTest extends SharedSupervisor {
    private static final Exit CODE_3 =
            Exit.newBuilder().setKind(Exit.Kind.EXITED).setCode(3).build();

    private Process caller;

    @BeforeEach
    void startCaller() throws IOException {
        caller = new ProcessBuilder("sh").start();
    }

    @AfterEach
    void endCaller() {
        caller.descendants().forEach(ProcessHandle::destroyForcibly);
        caller.destroyForcibly();
    }

    @Test
    void theCallerGetsTheCommandAndReportsItsEndAcrossARestartOfTheDaemon() {
        AttemptId id = hold(spec());
        HereAnswer claim = claim(id);
        assertThat(claim.getArgvList()).containsExactly(utf8("train"), utf8("--fast"));
        assertThat(claim.getEnvironmentList()).hasSize(3).contains(utf8("PATH=/usr/bin:/bin"), utf8("PWD=" + home));

        node.disconnect();
        node.connect();
        assertThat(claim(id).getEnvironmentList()).isEqualTo(claim.getEnvironmentList());
        assertThat(finish(id, CODE_3).getRefusal()).isEmpty();
        assertThat(finish(id, CODE_3.toBuilder().setCode(4).build()).getRefusal())
                .isEmpty();

        assertThat(node.awaitEnd(id).getExit().getCode()).isEqualTo(3);
        assertThat(claim(id).getRefusal()).isEqualTo("has ended");
        assertThat(caller.isAlive()).isTrue();
    }

    @Test
    void aCancelStopsTheCommandAloneAndWaitsForTheCallersReport() throws IOException {
        long earlier = start("sleep 600 & pid=$!; sleep 0.03; echo $pid");
        AttemptId id = hold(spec());
        String mark = mark(claim(id));
        long child = start("sleep 600 & echo $!");
        long orphan = start("(" + mark + " setsid sh -c 'echo $$; exec sleep 600' &)");

        node.supervisor().stop(id, StopCause.STOP_CANCELLED);
        await().until(() -> !isRunning(child) && !isRunning(orphan));
        node.sync();
        assertThat(node.hasEnded(id)).isFalse();
        finish(id, CODE_3);

        assertThat(node.awaitEnd(id).getExit())
                .returns(3, Exit::getCode)
                .returns(StopCause.STOP_CANCELLED, Exit::getStopCause);
        assertThat(caller.isAlive()).isTrue();
        assertThat(isRunning(earlier)).isTrue();
    }

    @Test
    void whenTheCallerIsKilledItsCommandIsStoppedBeforeTheAttemptEnds() throws IOException {
        AttemptId id = hold(spec().setKillGraceMs(200));
        long stubborn = start(mark(claim(id)) + " sh -c 'trap \"\" TERM; echo $$; exec sleep 600' &");

        caller.destroyForcibly();

        assertThat(node.awaitEnd(id).getExit().getKind()).isEqualTo(Exit.Kind.UNKNOWN);
        assertThat(isRunning(stubborn)).isFalse();
    }

    @Test
    void aCommandWithoutTheMarkIsStillKnownOnceItHasLostItsCaller() throws IOException {
        AttemptId id = hold(spec());
        claim(id);
        long unmarked = start("env -i sleep 600 & echo $!");
        claim(id); // Any call makes the supervisor look.

        caller.destroyForcibly();

        node.awaitEnd(id);
        assertThat(isRunning(unmarked)).isFalse();
    }

    @Test
    void theCallersSessionIsNotTheAttempts() throws IOException {
        caller.destroyForcibly();
        caller = new ProcessBuilder("setsid", "sh").start();
        start("echo $$");
        Path pidFile = home.resolve("neighbour");
        Path go = home.resolve("go");
        start("(until [ -e " + go + " ]; do sleep 0.01; done; sleep 600 & echo $! >" + pidFile
                + ") & sleep 0.03; echo $!");
        AttemptId id = hold(spec());
        start(mark(claim(id)) + " sleep 600 & echo $!");
        Files.createFile(go);
        await().until(() -> Files.exists(pidFile) && Files.size(pidFile) > 0);
        long neighbour = Long.parseLong(Files.readString(pidFile).strip());

        caller.destroyForcibly();
        node.awaitEnd(id);

        assertThat(isRunning(neighbour)).isTrue();
        ProcessHandle.of(neighbour).ifPresent(ProcessHandle::destroyForcibly);
    }

    @Test
    void aCommandStartedAfterTheCancelIsStoppedToo() throws IOException {
        AttemptId id = hold(spec());
        claim(id);
        node.supervisor().stop(id, StopCause.STOP_CANCELLED);
        assertThat(claim(id).getRefusal()).isEqualTo("is being stopped");

        long late = start("sleep 600 & echo $!");

        await().until(() -> !isRunning(late));
        assertThat(node.hasEnded(id)).isFalse();
        finish(id, CODE_3);
        node.awaitEnd(id);
    }

    @Test
    void aSuspendedCallerIsResumedToReportACancel() throws IOException {
        AttemptId id = hold(spec());
        claim(id);
        start("echo 0; kill -STOP $$; echo 1");

        node.supervisor().stop(id, StopCause.STOP_CANCELLED);

        assertThat(caller.inputReader().readLine()).isEqualTo("1");
        finish(id, CODE_3);
        assertThat(node.awaitEnd(id).getExit().getCode()).isEqualTo(3);
    }

    @Test
    void aCallerThatClaimsAndThenDoesNothingIsDeadBeforeTheAttemptEnds() {
        ProcessSpec.Builder spec = spec();
        spec.getHereBuilder().setPatienceMs(1000);
        AttemptId id = hold(spec);
        claim(id);

        assertThat(node.awaitEnd(id).getExit().getDetail()).endsWith("and was killed");
        assertThat(isRunning(caller.pid())).isFalse();
    }

    @Test
    void anAttemptThatIsNeverClaimedEndsWithoutASignalToAnyone() throws IOException {
        ProcessSpec.Builder impatient = spec();
        impatient.getHereBuilder().setPatienceMs(1);
        AttemptId neglected = hold(impatient);
        AttemptId cancelled = hold(spec());
        long child = start("sleep 600 & echo $!");

        assertThat(finish(cancelled, CODE_3).getRefusal()).isEqualTo("has not been claimed");
        assertThat(node.cancel(cancelled).getStopCause()).isEqualTo(StopCause.STOP_CANCELLED);
        assertThat(node.awaitEnd(neglected).getExit().getKind()).isEqualTo(Exit.Kind.START_FAILED);
        assertThat(claim(neglected).getRefusal()).contains("did not claim it in time");
        assertThat(isRunning(child)).isTrue();
    }

    @Test
    void aCallerThatDiedOrWhosePidWasReusedFailsTheStart() throws InterruptedException {
        ProcessSpec.Builder reused = spec();
        reused.getHereBuilder().setSubmitTime(System.currentTimeMillis() - 60_000);
        Exit ofReused = node.run(reused).getExit();
        caller.destroyForcibly().waitFor();

        assertThat(node.run(spec()).getExit())
                .isEqualTo(ofReused)
                .returns(Exit.Kind.START_FAILED, Exit::getKind)
                .returns("its caller, process " + caller.pid() + ", ended while the job waited", Exit::getDetail);
    }

    @Test
    void aProcessOfAnotherAccountIsNoCaller() throws IOException {
        assumeTrue(
                "root".equals(System.getProperty("user.name")) && Files.isExecutable(Path.of("/usr/bin/setpriv")),
                "Only root, with setpriv, can start a process of another account");
        start("exec setpriv --reuid 65534 sh -c 'echo $$; exec sleep 600'");

        assertThat(node.run(spec()).getExit().getDetail()).contains("belongs to another account");
    }

    @Test
    void aSuccessorKeepsTheHoldAndTakesTheTrueStatus() throws IOException {
        ProcessHandle first = node.supervisorProcess();
        AttemptId id = hold(spec());
        long leftover = start(mark(claim(id)) + " sleep 600 & echo $!");

        node.greetingAfter(first::destroyForcibly);
        assertThat(node.hasEnded(id)).isFalse();
        assertThat(isRunning(leftover)).isTrue();
        finish(id, CODE_3);

        assertThat(node.awaitEnd(id).getExit().getCode()).isEqualTo(3);
        assertThat(isRunning(leftover)).isFalse();
    }

    @Test
    void aClaimBeforeTheLaunchIsToBeRepeated() {
        assertThat(claim(Ids.attempt(999_999, 0, 1)).getNotYet()).isTrue();
    }

    private ProcessSpec.Builder spec() {
        return node.command("train", "--fast")
                .setHere(Here.newBuilder()
                        .setPid((int) caller.pid())
                        .setSubmitTime(System.currentTimeMillis())
                        .setPatienceMs(ENDLESS_MILLIS));
    }

    /** Has the caller run a line that prints a pid. */
    private long start(String line) throws IOException {
        caller.outputWriter().append(line).append('\n').flush();
        return Long.parseLong(caller.inputReader().readLine());
    }

    private static AttemptId hold(ProcessSpec.Builder spec) {
        return node.awaitStart(node.launch(spec)).getId();
    }

    private static HereAnswer claim(AttemptId id) {
        return node.supervisor().claim(id).toCompletableFuture().join();
    }

    private static HereAnswer finish(AttemptId id, Exit exit) {
        return node.supervisor().finish(id, exit).toCompletableFuture().join();
    }

    private static String mark(HereAnswer claim) {
        return claim.getEnvironmentList().stream()
                .map(ByteString::toStringUtf8)
                .filter(variable -> variable.startsWith("BERTH_ATTEMPT_MARK="))
                .findFirst()
                .orElseThrow();
    }
}
