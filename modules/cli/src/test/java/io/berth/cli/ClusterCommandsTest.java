package io.berth.cli;

import static com.google.protobuf.ByteString.copyFromUtf8;
import static io.berth.cli.StandInNode.answer;
import static io.berth.cli.StandInNode.refuse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.berth.api.ErrorCode;
import io.berth.api.v1.DrainNodeRequest;
import io.berth.api.v1.DrainNodeResponse;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.LogStream;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitRequest;
import io.berth.cli.StandInNode.Script;
import io.berth.cli.client.Login;
import io.berth.config.HostPort;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusterCommandsTest extends CommandFixture {
    @Test
    void trainHasTaschsDefaultsAndOutput() {
        node.on("Submit", answer(JOB_7));

        assertThat(berth("jobs", "train", "torchrun train.py", "-e", "A=1,B=2"))
                .isEqualTo(new Result(
                        0, "Group ID: 7\nNodes: 2\nGPUs/node: 1\nStatus: QUEUED\nRank jobs: 7.0, 7.1\n", ""));
        berth("jobs", "train", "--nodes", "3", "--gpus-per-node", "0", "--master-port", "1234", "true");
        berth("submit", "--nodes", "4", "--gpus-per-node", "8", "true");

        assertThat(node.requests("Submit", SubmitRequest.parser()))
                .extracting(
                        SubmitRequest::getNodes,
                        SubmitRequest::getGpus,
                        SubmitRequest::getMasterPort,
                        SubmitRequest::getRequire)
                .containsExactly(tuple(2, 1.0, 0, "ad.gpu_count >= 1"), tuple(3, 0.0, 1234, ""), tuple(4, 8.0, 0, ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "run --nodes 0 true", "run --nodes 2 --here true", "submit --nodes 2 --array 0-3 true",
                        "submit --nodes 2 --from -",
                "submit --master-port 1234 true", "submit --gpus 1 --gpus-per-node 1 true", "login http://127.0.0.1",
                        "login",
                "login 127.0.0.1 --key-file k"
            })
    void optionsThatMakeNoSenseAreWrongUsage(String line) {
        assertThat(berth(line.split(" ", -1)).exitCode()).isEqualTo(2);
    }

    @Test
    void runExitsAsTheRankThatFailedAndNamesIt() {
        Job failed = job("7", JobState.FAILED)
                .setNodes(4)
                .setExitCode(3)
                .setReason("rank 2 exited with code 3")
                .build();
        node.on("Submit", answer(JOB_7)).on("WaitJob", answer(failed)).on("StreamLogs", answer());

        assertThat(berth("run", "--nodes", "4", "true"))
                .isEqualTo(new Result(3, "", "berth: job 7 failed: rank 2 exited with code 3\n"));
    }

    @Test
    void gangsStatusListsEachRankAndShowsTheOutputOfTheOneThatFailed() {
        Job.Builder gang = job("7", JobState.FAILED).setNodes(3).setNode("n1");
        for (int rank = 0; rank < 3; rank++) {
            gang.addAttemptsBuilder()
                    .setTask("7." + rank)
                    .setNumber(1)
                    .setNode("n" + rank)
                    .setStdoutTail(copyFromUtf8("from " + rank));
        }
        node.on("GetJob", answer(gang.build()));

        assertThat(berth("status", "7").stdout())
                .contains("7.0 #1 on n0", "7.2 #1 on n2", "from 1")
                .doesNotContain("from 0", "from 2");
    }

    @Test
    void drainNamesTheNodeAndItsReason() {
        node.on(
                "DrainNode",
                answer(DrainNodeResponse.newBuilder().setRunningTasks(2).build()));

        assertThat(berth("nodes", "drain", "gpu-7", "--reason", "fans").stdout())
                .isEqualTo("gpu-7 draining, with 2 running tasks\n");
        assertThat(node.requests("DrainNode", DrainNodeRequest.parser()))
                .containsExactly(DrainNodeRequest.newBuilder()
                        .setName("gpu-7")
                        .setReason("fans")
                        .build());
    }

    @Test
    void readsWaitOutAFailoverButWhatCannotBeRepeatedDoesNot() {
        Script leaderless = refuse(ErrorCode.UNAVAILABLE, "there is no leader.");
        node.on(
                        "GetJob",
                        leaderless,
                        leaderless,
                        answer(job("7", JobState.QUEUED).build()))
                .on("RetryJob", leaderless);

        assertThat(berth("status", "7").stdout()).contains("QUEUED");
        assertThat(berth("jobs", "retry", "7").stderr()).contains("there is no leader");
        assertThat(node.calls("RetryJob")).isEqualTo(1);
    }

    @Test
    void logThatIsCutShortByAFailoverIsResumedWithoutFollowing() {
        node.on(
                "StreamLogs",
                call -> call.send(StandInNode.chunk(LogStream.STDOUT, "one\n", 4, 0)),
                answer(StandInNode.chunk(LogStream.STDOUT, "two\n", 8, 0)));

        assertThat(berth("logs", "7").stdout()).isEqualTo("one\ntwo\n");
        assertThat(node.requests("StreamLogs", StreamLogsRequest.parser()))
                .extracting(
                        StreamLogsRequest::getFollow,
                        request -> request.getResume().getStdoutOffset())
                .containsExactly(tuple(false, 0L), tuple(false, 4L));
    }

    @Test
    void helpListsTheDaemonsCommandsWithoutBuildingThem() {
        assertThat(berth("--help").stdout()).contains("setup");
        assertThat(berth("nodes", "--help").stdout()).contains("invite", "drain");
    }

    @Test
    void whatNeedsThisMachinesNodeSaysSoAfterALogin() {
        node.close();
        new Login(
                        List.of(new HostPort("127.0.0.1", 1)),
                        "token",
                        "",
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty())
                .write(home);

        assertThat(berth("stop").stderr()).contains("logged in to https://127.0.0.1:1", "nodes drain");
        assertThat(berth("run", "--here", "true").stderr()).contains("--here", "berth logout");
        assertThat(berth("gpus", "release", "0").stderr()).contains("--node");
        assertThat(berth("logout").stderr()).contains("logged out");
        assertThat(home.loginFile()).doesNotExist();
    }
}
