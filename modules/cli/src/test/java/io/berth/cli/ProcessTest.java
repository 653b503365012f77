package io.berth.cli;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.api.v1.LogStream.STDOUT;
import static io.berth.cli.StandInNode.answer;
import static io.berth.cli.StandInNode.chunk;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.SubmitRequest;
import io.berth.config.Endpoint;
import io.berth.config.NodeLock;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a real process shows: raw bytes, signals, pipes, and starting a node. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "exact bytes come from /proc, and the launcher needs GNU env")
class ProcessTest extends ProcessFixture {
    @Test
    void bytesThatAreNotUtf8ReachTheRequest() throws Exception {
        node.on("Submit", answer(JOB_7));

        Result result = start("""
                odd=$(printf 'a+\\377\\303\\251')
                mkdir "$odd" && cd "$odd" && touch "$odd" && chmod +x "$odd"
                ODD=$odd berth submit -e "X=$odd" --cwd "$odd" --name "$odd" printf '' "$odd" ''
                cd .. && JVM_LOCALE=C berth submit --cwd "$odd" "$odd"
                rm -r "$odd"
                """).finish();

        assertThat(result).isEqualTo(new Result(0, "7\n7\n", ""));
        String odd = "a+ÿÃ©";
        String where = directory.toRealPath() + "/" + odd;
        List<SubmitRequest> requests = node.requests("Submit", SubmitRequest.parser());
        SubmitRequest request = requests.get(0);
        assertThat(latin1(request.getRawArgvList())).containsExactly("printf", "", odd, "");
        assertThat(latin1(request.getRawEnvList())).containsExactly("X=" + odd);
        assertThat(latin1(List.of(request.getCaller().getDirectory(), request.getRawCwd())))
                .containsExactly(where, where + "/" + odd);
        assertThat(latin1(request.getCaller().getEnvironmentList())).contains("ODD=" + odd, "LC_ALL=POSIX");
        assertThat(latin1(requests.get(1).getRawArgvList())).containsExactly("./" + odd);
    }

    @Test
    void aMillionCommandsComeThroughAPipe() throws Exception {
        node.on("Submit", answer(JOB_7));

        assertThat(start("seq 1000000 | sed 's/^/echo /' | berth submit --from -")
                        .finish())
                .isEqualTo(new Result(0, "7\n", ""));
        String lines = node.requests("Submit", SubmitRequest.parser())
                .get(0)
                .getCommandLines()
                .toStringUtf8();
        assertThat(lines.lines().count()).isEqualTo(1_000_000);
        assertThat(lines.substring(lines.length() - 13)).isEqualTo("echo 1000000\n");
    }

    @Test
    void allByteValuesComeOutAndAClosedPipeEndsAnEndlessLogQuietly() throws Exception {
        byte[] everyByte = new byte[256];
        for (int value = 0; value < everyByte.length; value++) {
            everyByte[value] = (byte) value;
        }
        LogChunk chunk = LogChunk.newBuilder()
                .setStream(STDOUT)
                .setData(ByteString.copyFrom(everyByte))
                .build();
        node.on("StreamLogs", call -> {
            while (true) {
                call.send(chunk);
            }
        });

        assertThat(start("{ berth logs -f 7; echo $? >&2; } | head -c 256 > head")
                        .finish())
                .isEqualTo(new Result(0, "", "0\n"));
        assertThat(directory.resolve("head")).hasBinaryContent(everyByte);
        assertThat(start("berth logs 7 > /dev/full").finish())
                .isEqualTo(new Result(1, "", "berth: cannot write the output: No space left on device\n"));
    }

    @Test
    void runLoadsNeitherDescriptorsNorOtherCommands() throws Exception {
        node.on("Submit", answer(JOB_7))
                .on("WaitJob", answer(job("7", COMPLETED).build()))
                .on("StreamLogs", answer(chunk(STDOUT, "hello\n", 6, 0)));

        Result result = start("JAVA_TOOL_OPTIONS=-Xlog:class+init:file=classes berth run echo hello")
                .finish();

        assertThat(result.stdout()).isEqualTo("hello\n");
        assertThat(Files.readAllLines(directory.resolve("classes")))
                .anyMatch(line -> line.contains("Initializing 'io/berth/cli/commands/RunCommand'"))
                .noneMatch(line -> line.contains("Initializing 'io/berth/cli/commands/JobsCommand'"))
                .noneMatch(line -> line.contains("Initializing 'com/sun/jna"))
                .noneMatch(line -> line.contains("Initializing 'java/time/format/DateTimeFormatter"))
                .noneMatch(line -> line.contains("Initializing 'java/lang/runtime/ObjectMethods"))
                .noneMatch(line -> line.contains("Initializing 'com/google/protobuf/DescriptorProtos"));
    }

    @Test
    void aListWithNoOptionsIsSparedTheParser() throws Exception {
        node.on("ListNodes", answer(ListNodesResponse.getDefaultInstance()));

        Result result = start("JAVA_TOOL_OPTIONS=-Xlog:class+init:file=classes berth nodes")
                .finish();

        assertThat(result.stdout()).startsWith("NAME  STATE");
        assertThat(Files.readAllLines(directory.resolve("classes")))
                .anyMatch(line -> line.contains("Initializing 'io/berth/cli/commands/NodesCommand'"))
                .noneMatch(line -> line.contains("Initializing 'picocli/"));
    }

    @Test
    void runLeavesTheJobRunningWhenItsReaderLeaves() throws Exception {
        node.on("Submit", answer(JOB_7))
                .on("WaitJob", answer(job("7", RUNNING).build()))
                .on("StreamLogs", call -> {
                    while (true) {
                        call.send(chunk(STDOUT, "y\n", 2, 0));
                    }
                });

        Result result = start("{ berth run yes; echo $? >&2; } | head -1").finish();

        assertThat(result.stderr()).startsWith("berth: job 7 keeps running").endsWith("\n141\n");
    }

    @Test
    void ctrlCDuringTheSubmissionCancelsTheJobAndShowsItsLastOutput() throws Exception {
        CountDownLatch interrupted = new CountDownLatch(1);
        CountDownLatch cancelled = new CountDownLatch(1);
        node.on("Submit", call -> {
                    interrupted.await();
                    answer(JOB_7).run(call);
                })
                .on(
                        "WaitJob",
                        answer(job("7", RUNNING).build()),
                        answer(job("7", CANCELLED).setSignal(15).build()))
                .on("CancelJob", call -> {
                    answer(CancelJobResponse.getDefaultInstance()).run(call);
                    cancelled.countDown();
                })
                .on("StreamLogs", call -> {
                    cancelled.await();
                    answer(chunk(STDOUT, "saved\n", 6, 0)).run(call);
                });
        Shell run = start("exec berth run sleep 100");
        await().atMost(PATIENCE).until(() -> node.calls("Submit") == 1);

        run.signal("INT");
        await().atMost(PATIENCE).until(() -> Files.readString(run.stderr()).contains("cancelling"));
        interrupted.countDown();

        Result result = run.finish();
        assertThat(result.exitCode()).isEqualTo(130);
        assertThat(result.stdout()).isEqualTo("saved\n");
    }

    @Test
    void aSecondCtrlCLeavesAtOnce() throws Exception {
        Shell run = runEndlessJob();

        run.signal("INT");
        await().atMost(PATIENCE).until(() -> node.calls("CancelJob") == 1);
        run.signal("INT");

        assertThat(run.finish().exitCode()).isEqualTo(130);
    }

    @ParameterizedTest
    @CsvSource({"HUP, 129", "TERM, 143"})
    void otherSignalsLeaveTheJobRunning(String signal, int exitCode) throws Exception {
        Shell run = runEndlessJob();

        run.signal(signal);

        Result result = run.finish();
        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.stderr()).contains("job 7 keeps running", "berth logs -f 7");
        assertThat(node.calls("CancelJob")).isZero();
    }

    @Test
    void twoFirstCommandsAtOnceShareOneNode() throws Exception {
        node.close();
        environment.put("CUDA_VISIBLE_DEVICES", "0");
        environment.put("BERTH_TOKEN", StandInNode.TOKEN);

        Shell first = start("berth submit true");
        Shell second = start("berth submit true");
        List<Result> results = List.of(first.finish(), second.finish());

        long pid = Endpoint.read(home).orElseThrow().pid();
        String announcement = "berth: started a node in " + home + " (pid " + pid + "); `berth stop` ends it\n"
                + "berth: warning: background true, GPUs null, token null\n";
        assertThat(results).containsExactlyInAnyOrder(new Result(0, "7\n", announcement), new Result(0, "7\n", ""));
        Result again = berth("start", "--detach");
        assertThat(again.exitCode()).isEqualTo(1);
        assertThat(again.stderr()).contains("already running", "pid " + pid);
        assertThat(berth("stop").exitCode()).isZero();
        assertThat(NodeLock.isHeld(home)).isFalse();
    }

    @Test
    void aNodeThatCannotStartIsQuoted() throws Exception {
        node.close();
        Files.writeString(home.startupLog(), "an older failure\n");
        Files.writeString(directory.resolve("lab.yaml"), "node_name: doomed\n");

        Result result = start("berth start --detach --config lab.yaml").finish();

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stderr()).contains("Port 50051 is taken.").doesNotContain("older");
    }

    @Test
    void badSettingsAreRefusedBeforeAnythingIsSpawned() throws IOException {
        node.close();
        Files.writeString(home.configFile(), "drain_timeout: soon\n");

        assertThat(berth("submit", "true").stderr()).contains("config.yaml", "drain_timeout");
        assertThat(home.startupLog()).doesNotExist();
    }

    private Shell runEndlessJob() throws IOException {
        node.on("Submit", answer(JOB_7))
                .on("WaitJob", answer(job("7", RUNNING).build()))
                .on("CancelJob", answer(CancelJobResponse.getDefaultInstance()))
                .on("StreamLogs", call -> new CountDownLatch(1).await());
        Shell run = start("exec berth run sleep 100");
        await().atMost(PATIENCE).until(() -> node.calls("StreamLogs") == 1);
        return run;
    }

    private static List<String> latin1(List<ByteString> words) {
        return words.stream().map(word -> word.toString(ISO_8859_1)).toList();
    }
}
