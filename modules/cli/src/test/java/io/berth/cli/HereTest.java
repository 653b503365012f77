package io.berth.cli;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.cli.StandInNode.answer;
import static io.berth.cli.StandInNode.hangUp;
import static io.berth.cli.StandInNode.refuse;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.berth.api.ErrorCode;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.ClaimHereResponse;
import io.berth.api.v1.FinishHereRequest;
import io.berth.api.v1.FinishHereResponse;
import io.berth.api.v1.SubmitRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "--here works only on Linux")
class HereTest extends ProcessFixture {
    @BeforeEach
    void grantAtOnce() {
        node.on("Submit", answer(JOB_7))
                .on(
                        "WaitJob",
                        answer(job("7", RUNNING).build()),
                        answer(job("7", COMPLETED).build()))
                .on("ClaimHere", this::claim)
                .on("CancelJob", answer(CancelJobResponse.getDefaultInstance()))
                .on("FinishHere", answer(FinishHereResponse.getDefaultInstance()));
    }

    @Test
    void theCommandIsTheCallersChildWithExactlyTheGrantedEnvironmentAcrossOutages() throws Exception {
        node.on("ClaimHere", refuse(ErrorCode.UNAVAILABLE, "starting"), this::claim)
                .on("FinishHere", hangUp(), answer(FinishHereResponse.getDefaultInstance()));
        Path tool = Files.createDirectories(directory.resolve("sub/bin")).resolve("tool");
        Files.writeString(
                tool, "cat; cat /proc/$$/environ > environ; echo $PPID \"$1\"; ls /proc/$$/fd > fds; exit 137");
        assertThat(tool.toFile().setExecutable(true)).isTrue();
        Files.writeString(directory.resolve("input"), "typed\n");

        Shell run = start("exec berth run --here --cwd sub tool 'a b' < input");

        Result result = run.finish();
        long pid = run.process().pid();
        assertThat(result.stdout()).isEqualTo("typed\n" + pid + " a b\n");
        assertThat(result.exitCode()).isEqualTo(137);
        assertThat(Files.readString(directory.resolve("sub/environ"), ISO_8859_1))
                .isEqualTo("PATH=bin:/usr/bin:/bin\0ODD=ÿ\0");
        assertThat(Files.readAllLines(directory.resolve("sub/fds"))).doesNotContain("3", "4", "5");
        assertThat(submission().getHerePid()).isEqualTo(pid);
        assertThat(reports()).hasSize(2).containsOnly(report().setExitCode(137).build());
    }

    @Test
    void noBlockedOrIgnoredSignalReachesTheCommand() throws Exception {
        Result result = start("trap '' USR1 PIPE; berth run --here grep -E 'Sig(Blk|Ign)' /proc/self/status")
                .finish();

        assertThat(result).isEqualTo(new Result(0, "SigBlk:\t0000000000000000\nSigIgn:\t0000000000000000\n", ""));
    }

    @Test
    void aProgramThatIsMissingIsReported() throws Exception {
        Result result = start("berth run --here berth --version").finish();

        String cause = "the program 'berth', or its interpreter, was not found";
        assertThat(result).isEqualTo(new Result(1, "", "berth: job 7 could not start: " + cause + "\n"));
        assertThat(reports()).containsExactly(report().setStartFailure(cause).build());
    }

    @Test
    void ctrlCAndQuitBelongToTheCommandWhileTermCancelsTheJob() throws Exception {
        node.on(
                "WaitJob",
                answer(job("7", RUNNING).build()),
                answer(job("7", CANCELLED).build()));
        Shell run = runEndlessCommand();

        run.signal("INT");
        run.signal("QUIT");
        run.signal("TERM");
        await().atMost(PATIENCE).until(() -> node.calls("CancelJob") > 0);
        run.process().children().forEach(ProcessHandle::destroyForcibly);

        assertThat(run.finish()).isEqualTo(new Result(137, "started\n", "berth: job 7 was cancelled\n"));
        assertThat(node.calls("CancelJob")).isEqualTo(1);
        assertThat(reports()).containsExactly(report().setSignal(9).build());
    }

    @Test
    void termEndsTheCommandEvenIfTheNodeCannot() throws Exception {
        node.on("CancelJob", hangUp());
        Shell run = runEndlessCommand();

        run.signal("TERM");

        assertThat(run.finish().exitCode()).isEqualTo(143);
        assertThat(reports()).containsExactly(report().setSignal(15).build());
    }

    @Test
    void aHangUpWhileItWaitsCancelsTheJob() throws Exception {
        node.on("WaitJob", answer(job("7", QUEUED).setReason("busy").build()), call -> new CountDownLatch(1).await());
        Shell run = start("exec berth run --here true");
        await().atMost(PATIENCE).until(() -> node.calls("WaitJob") == 2);

        run.signal("HUP");

        assertThat(run.finish()).isEqualTo(new Result(129, "", """
                berth: job 7 is waiting: busy
                berth: job 7 was cancelled before its command started
                """));
        assertThat(node.calls("ClaimHere")).isZero();
    }

    private Shell runEndlessCommand() throws IOException {
        Shell run = start("exec berth run --here 'echo started; exec sleep 60'");
        await().atMost(PATIENCE).until(() -> Files.size(run.stdout()) > 0);
        return run;
    }

    private void claim(StandInNode.Call call) throws IOException {
        call.send(ClaimHereResponse.newBuilder()
                        .addAllArgv(submission().getRawArgvList())
                        .addEnvironment(ByteString.copyFromUtf8("PATH=bin:/usr/bin:/bin"))
                        .addEnvironment(ByteString.copyFrom("ODD=ÿ", ISO_8859_1))
                        .build())
                .succeed();
    }

    private SubmitRequest submission() {
        return node.requests("Submit", SubmitRequest.parser()).get(0);
    }

    private List<FinishHereRequest> reports() {
        return node.requests("FinishHere", FinishHereRequest.parser());
    }

    private static FinishHereRequest.Builder report() {
        return FinishHereRequest.newBuilder().setId("7");
    }
}
