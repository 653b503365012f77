package io.berth.cli;

import static io.berth.cli.StandInNode.answer;
import static io.berth.cli.StandInNode.hangUp;
import static io.berth.cli.StandInNode.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.TextFormat;
import com.google.protobuf.Timestamp;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.Schedule;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
        Path script =
                Files.createFile(Files.createDirectory(directory.resolve("sub")).resolve("my job.sh"));
        node.on("Submit", answer(JOB_7));
        assertThat(berth("submit", "sub/my job.sh").stderr()).contains("is not executable", "--script");
        assertThat(script.toFile().setExecutable(true)).isTrue();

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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --gpus 0.25                           | gpus: 0.25
            --gpus MIG:1g:2                       | gpus: 2 gpu_model: "MIG:1g"
            --gpus a100:.5                        | gpus: 0.5 gpu_model: "a100"
            --gpus a100:1 --gpu-memory 8G         | gpus: 1 gpu_model: "a100" gpu_memory_mb: 8192
            --gpu-slot --exclusive --prefer true  | gpu_slot: true exclusive: true prefer: "true"
            --prefer-gpus 3,1 --force-gpus [2,0]  | prefer_gpus: [3, 1] force_gpus: [2, 0]
            --retries 0 --hold --delay 2m         | retries: 0 hold: true delay_seconds: 120
            --after 1,2 --after 3 --after-any 4   | after: ["1", "2", "3"] after_any: "4"
            --array 0-99:3%8                      | array { last: 99 step: 3 } max_running: 8
            --array 7 --max-running 2             | array { first: 7 last: 7 step: 1 } max_running: 2
            --signal sigUsr1@5m                   | warning_signal: "USR1" warning_seconds: 300
            --cwd /data --output logs/{id}.txt    | raw_cwd: "/data" output: "/data/logs/{id}.txt"
            --name a --every 1h                   | name: "a" every_seconds: 3600
            --name a --cron x --time-zone UTC     | name: "a" cron: "x" time_zone: "UTC"
            """)
    void eachOptionSetsItsFieldsAndNoOthers(String options, String fields) throws IOException {
        SubmitRequest request = submitted((options + " x y").split(" ", -1));

        assertThat(request.toBuilder().clearKey().clearCaller().clearRawArgv().build())
                .isEqualTo(TextFormat.parse(fields, SubmitRequest.class));
    }

    @Test
    void aCommandListTakesThePlaceOfTheCommand() throws IOException {
        Files.writeString(directory.resolve("list"), "echo 1\necho 2");

        SubmitRequest request = submitted("--from", "list", "--cwd", "elsewhere", "--max-running", "1");

        assertThat(request.getCommandLines().toStringUtf8()).isEqualTo("echo 1\necho 2\n");
        assertThat(request.getRawArgvList()).isEmpty();
        assertThat(request.getMaxRunning()).isEqualTo(1);
    }

    @Test
    void aSchedulePrintsItsNameAndSaysWhenItRunsInThisMachinesZone() {
        Schedule.Builder schedule = Schedule.newBuilder()
                .setName("backup")
                .setNextTime(Timestamp.newBuilder().setSeconds(1_700_000_000));
        node.on(
                "Submit",
                answer(SubmitResponse.newBuilder().setSchedule(schedule).build()));

        Result result = berth("submit", "--name", "backup", "--cron", "0 3 * * *", "true");

        assertThat(result.stdout()).isEqualTo("backup\n");
        assertThat(result.stderr()).startsWith("berth: the next run is at 2023-11-1");
        assertThat(requests().get(0).getTimeZone())
                .isEqualTo(ZoneId.systemDefault().getId());
    }

    @Test
    void aDryRunOnlyExplains() {
        Explanation.Builder explanation = Explanation.newBuilder().setVerdict(Explanation.Verdict.NOT_WAITING);
        node.on(
                "Submit",
                answer(SubmitResponse.newBuilder().setExplanation(explanation).build()));

        Result expected =
                new Result(0, "Verdict:   would start at once\n", "berth: this was a dry run; nothing was submitted\n");
        assertThat(berth("run", "--dry-run", "true")).isEqualTo(expected);
        assertThat(berth("jobs", "submit", "true", "true", "--dry-run")).isEqualTo(expected);
        assertThat(berth("submit", "--dry-run", "--json", "true").stdout())
                .contains("\"schedule\": null", "\"verdict\": \"NOT_WAITING\"");
        assertThat(requests()).hasSize(3).allMatch(SubmitRequest::getDryRun);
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
    void taschsFormDropsAnItemThatIsNoAssignmentAndSaysSo() {
        Result result = berth("jobs", "submit", "true", "env", "--env=A=1,2", "-e", "B=x=y,");

        assertThat(result.stderr()).hasLineCount(1).contains("'2' is left out");
        assertThat(text(requests().get(0).getRawEnvList())).containsExactly("A=1", "B=x=y");
    }

    @Test
    void onlyTaschsFormsReserveFromTheRequirement() {
        berth("jobs", "submit", "ad.cpu_cores >= 4", "true");
        berth("jobs", "train", "true");
        berth("submit", "--require", "ad.cpu_cores >= 4", "true");

        assertThat(requests()).map(SubmitRequest::getReserveFromRequire).containsExactly(true, true, false);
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
        Result result = berth("submit", "--require", "x".repeat(Limits.REQUEST_BYTES), "true");

        assertThat(result.stderr()).startsWith("berth: TOO_LARGE: ").contains("limit is " + Limits.REQUEST_BYTES);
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
