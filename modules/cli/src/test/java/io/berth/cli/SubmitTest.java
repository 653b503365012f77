package io.berth.cli;

import static io.berth.cli.StandInNode.answer;
import static io.berth.cli.StandInNode.hangUp;
import static io.berth.cli.StandInNode.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.v1.SubmitRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SubmitTest extends CommandFixture {
    @BeforeEach
    void acceptJobs() {
        node.on("Submit", answer(JOB_7));
    }

    @Test
    void printsOnlyTheIdOnStdout() {
        node.on(
                "Submit",
                answer(JOB_7.toBuilder().addWarnings("no node has 9 GPUs").build()));

        assertThat(berth("submit", "--gpus", "9", "true"))
                .isEqualTo(new Result(0, "7\n", "berth: warning: no node has 9 GPUs\n"));
    }

    @Test
    void everyWordAfterTheFirstBelongsToTheJob() throws IOException {
        String atFile = "@" + Files.writeString(directory.resolve("words"), "expanded");
        String[] words = {"printf", "a b", "", "--gpus", "--", "-h", "\"quoted\"", atFile, "${HOME}", "_NULL_", "jobs"};

        SubmitRequest request = submitted(words);

        assertThat(text(request.getRawArgvList())).containsExactly(words);
        assertThat(request.getRawShell()).isFalse();
        assertThat(request.hasCpus() || request.hasPriority()).isFalse();
        assertThat(text(submitted("--", "--odd", "--").getRawArgvList())).containsExactly("--odd", "--");
    }

    @Test
    void oneWordGoesToTheShellUnlessItIsAFileInTheJobsDirectory() throws IOException {
        Files.createFile(Files.createDirectory(directory.resolve("sub")).resolve("my job.sh"));

        assertThat(submitted("my job.sh").getRawShell()).isTrue();
        assertThat(submitted("sub").getRawShell()).isTrue();
        SubmitRequest file = submitted("--cwd", "sub", "my job.sh");
        assertThat(file.getRawShell()).isFalse();
        assertThat(text(file.getRawArgvList())).containsExactly("./my job.sh");
        assertThat(file.getRawCwd().toStringUtf8()).isEqualTo(directory + "/sub");
    }

    @Test
    void optionsAndTheCallersContextReachTheRequestButTheTokenDoesNot() {
        environment.put("BERTH_TOKEN", StandInNode.TOKEN);
        environment.put("LANG", "C");

        SubmitRequest request = submitted(
                "--gpus=2 --cpus 0.5 --memory 8G -p -3 -w 2h -e A=1,2 -e B= --name run -u ada --require true x y"
                        .split(" ", -1));

        assertThat(request.toBuilder().clearKey().clearCaller().clearRawArgv().build())
                .isEqualTo(SubmitRequest.newBuilder()
                        .setGpus(2)
                        .setCpus(0.5)
                        .setMemoryMb(8192)
                        .setPriority(-3)
                        .setWalltimeSeconds(7200)
                        .addRawEnv(ByteString.copyFromUtf8("A=1,2"))
                        .addRawEnv(ByteString.copyFromUtf8("B="))
                        .setName("run")
                        .setUser("ada")
                        .setRequire("true")
                        .build());
        assertThat(request.getCaller().getDirectory().toStringUtf8()).isEqualTo(directory.toString());
        assertThat(text(request.getCaller().getEnvironmentList())).containsExactly("BERTH_HOME=" + home, "LANG=C");
    }

    @Test
    void taschsFormTakesFlagsLastAndPrintsItsLines() {
        Result result = berth("jobs", "submit", "ad.os == 'linux'", "echo $A", "-e", "A=1,B=2", "--gpus", "1");

        assertThat(result).isEqualTo(new Result(0, "ID: 7\nStatus: QUEUED\n", ""));
        SubmitRequest request = requests().get(0);
        assertThat(request.getRequire()).isEqualTo("ad.os == 'linux'");
        assertThat(request.getRawShell()).isTrue();
        assertThat(text(request.getRawEnvList())).containsExactly("A=1", "B=2");
    }

    @Test
    void aLostAnswerIsRetriedUnderTheSameKey() {
        node.on("Submit", hangUp(), refuse(ErrorCode.UNAVAILABLE, "no leader"), answer(JOB_7));

        Result result = berth("submit", "true");

        assertThat(result.stdout()).isEqualTo("7\n");
        assertThat(result.stderr()).hasLineCount(1);
        String key = requests().get(0).getKey();
        assertThat(requests()).hasSize(3).allMatch(request -> request.getKey().equals(key));
        assertThat(submitted("true").getKey()).isNotEqualTo(key);
    }

    @Test
    void aRefusalIsShownOnceWithItsCodeWhereverTheStatusComes() {
        node.on(
                "Submit",
                refuse(ErrorCode.BAD_REQUIREMENT, "'é + 100%' is not CEL."),
                call -> call.fail(ErrorCode.DRAINING, "the node is stopping."));

        assertThat(berth("submit", "true"))
                .isEqualTo(new Result(1, "", "berth: BAD_REQUIREMENT: 'é + 100%' is not CEL.\n"));
        assertThat(berth("submit", "true")).isEqualTo(new Result(1, "", "berth: DRAINING: the node is stopping.\n"));
    }

    @Test
    void anOversizedRequestIsNeverSent() {
        Result result = berth("submit", "echo", "x".repeat(Limits.REQUEST_BYTES));

        assertThat(result.stderr()).startsWith("berth: TOO_LARGE: ").contains("limit is 4194304");
        assertThat(node.calls("Submit")).isZero();
    }

    @Test
    void theTokenVariableOverridesTheFileAndIsNeverEchoed() {
        environment.put("BERTH_TOKEN", "another");
        assertThat(berth("submit", "true").stderr()).isEqualTo("berth: UNAUTHENTICATED: the token is not valid.\n");

        environment.put("BERTH_TOKEN", "sec\nret");
        assertThat(berth("submit", "true").stderr()).contains("BERTH_TOKEN").doesNotContain("sec");
    }

    private SubmitRequest submitted(String... arguments) {
        String[] line = new String[arguments.length + 1];
        line[0] = "submit";
        System.arraycopy(arguments, 0, line, 1, arguments.length);
        assertThat(berth(line)).isEqualTo(new Result(0, "7\n", ""));
        return requests().get(requests().size() - 1);
    }

    private List<SubmitRequest> requests() {
        return node.requests("Submit", SubmitRequest.parser());
    }

    private static List<String> text(List<ByteString> words) {
        return words.stream().map(ByteString::toStringUtf8).toList();
    }
}
