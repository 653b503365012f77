package io.berth.cli;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.cli.StandInNode.answer;
import static io.berth.cli.StandInNode.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.berth.api.ErrorCode;
import io.berth.api.v1.Ad;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.Enforcement;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.GpuHolder;
import io.berth.api.v1.Job;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListJobsResponse;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StopNodeResponse;
import io.berth.api.v1.TaskCounts;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportsTest extends CommandFixture {
    private static final Job FAILED_JOB = job("7", FAILED)
            .setName("訓練")
            .setUser("ada")
            .setOwner("ada")
            .setNode("gpu-1")
            .setPriority(10)
            .setGpus(2)
            .setCpus(0.5)
            .setCommand("python train.py")
            .setReason("exited with code 3")
            .setExitCode(3)
            .setStartTime(Timestamp.newBuilder().setSeconds(1_700_000_000))
            .setEndTime(Timestamp.newBuilder().setSeconds(1_700_000_090))
            .addAttempts(Attempt.newBuilder()
                    .setNumber(1)
                    .setNode("gpu-1")
                    .addGpuIndices(0)
                    .addGpuIndices(3)
                    .setPid(4242)
                    .setOutcome("exited with code 3")
                    .setStdoutTail(ByteString.copyFromUtf8("10%\r99%\r\n\033[2Jdone\n")))
            .build();
    private static final Job WAITING_JOB = job("8", QUEUED)
            .setUser("bo")
            .setCommand("echo \033[2J\n9 COMPLETED")
            .setReason("0 of 4 GPUs are free")
            .build();

    @Test
    void theJobTableKeepsTaschsShapeAndShowsNoControlCharacters() {
        node.on("StreamJobs", answer(page("", FAILED_JOB, WAITING_JOB)));

        assertThat(berth("jobs").stdout()).isEqualTo("""
                JOB_ID  STATE   USER  NODE   PRI  GPUS  TIME   NAME  COMMAND                    REASON
                ------  ------  ----  -----  ---  ----  -----  ----  -------------------------  ------
                7       FAILED  ada   gpu-1  10   2     1m30s  訓練  python train.py            exited with code 3
                8       QUEUED  bo    -      0    0     -      -     echo \\x1b[2J\\n9 COMPLETED  0 of 4 GPUs are free
                """);
        onTerminal = true;
        assertThat(berth("jobs").stdout()).contains("\033[31mFAILED\033[0m  ada");
    }

    @Test
    void taschsStateFiltersAreUnderstood() {
        node.on("StreamJobs", answer(page("")));

        berth("jobs", "-s", "dead_letter");
        berth("jobs", "--state=");

        assertThat(node.requests("StreamJobs", ListJobsRequest.parser()))
                .containsExactly(
                        ListJobsRequest.newBuilder()
                                .addStates(FAILED)
                                .setAll(true)
                                .build(),
                        ListJobsRequest.getDefaultInstance());
    }

    @Test
    void aBrokenListGoesOnAfterItsLastPageUnderOneHeader() {
        node.on("StreamJobs", call -> call.send(page("more", FAILED_JOB)), call -> call.send(page("", WAITING_JOB)));

        assertThat(berth("jobs", "-s", "failed,Queued", "-u", "status", "--all").stdout())
                .hasLineCount(4);
        assertThat(node.requests("StreamJobs", ListJobsRequest.parser()))
                .hasSize(2)
                .last()
                .isEqualTo(ListJobsRequest.newBuilder()
                        .addStates(FAILED)
                        .addStates(QUEUED)
                        .setUser("status")
                        .setAll(true)
                        .setPageToken("more")
                        .build());
    }

    @Test
    void anEarlierReleasesNodeIsAskedForEachPage() {
        node.on("StreamJobs", StandInNode.unknownMethod())
                .on("ListJobs", answer(page("more", FAILED_JOB)), answer(page("", WAITING_JOB)));

        Result result = berth("jobs");

        assertThat(result.stdout()).hasLineCount(4);
        assertThat(result.stderr()).isEmpty();
    }

    @Test
    void aListWithNoPageIsAnErrorAndNotAskedForAgain() {
        node.on("StreamJobs", answer());

        assertThat(berth("jobs").stderr()).contains("INTERNAL: the node's answer to StreamJobs was empty");
    }

    @Test
    void anEmptyListIsTwoHeaderLinesOrAnEmptyArray() {
        node.on("StreamJobs", answer(page("")));

        assertThat(berth("jobs").stdout()).hasLineCount(2);
        assertThat(berth("jobs", "--json").stdout()).isEqualTo("[]\n");
    }

    @Test
    void jsonHasZeroValuesNullsAndPlainNumbers() {
        node.on("GetJob", answer(WAITING_JOB), answer(FAILED_JOB));

        assertThat(berth("status", "8", "--json").stdout())
                .contains("\"id\": \"8\",", "\"name\": \"\",", "\"priority\": 0,", "\"attempts\": []")
                .contains("\"exit_code\": null,", "\"start_time\": null,", "echo \\u001B[2J\\n9");
        assertThat(berth("status", "--json", "7").stdout())
                .contains("\"gpus\": 2,", "\"cpus\": 0.5,", "\"exit_code\": 3,", "\"name\": \"訓練\",")
                .contains("\"start_time\": \"2023-11-14T22:13:20Z\",", "\"pid\": 4242,");
    }

    @Test
    void statusShowsAttemptsAndTheEndOfTheOutput() {
        node.on("GetJob", answer(FAILED_JOB));

        assertThat(berth("jobs", "status", "7").stdout())
                .contains("State:     FAILED\n", "Error:     exited with code 3\n", "Worker:    gpu-1\n")
                .contains("Resources: 2 GPUs, 0.5 CPUs\n", "Duration:  1m30s\n", "Start:     2023-11-1")
                .endsWith("""
                        Attempts:  #1 on gpu-1, GPU 0,3, pid 4242: exited with code 3
                        Output:    99%
                                   \\x1b[2Jdone
                        """);
    }

    @Test
    void anArrayIsOneRowAndItsStatusShowsSampledTasks() {
        Job array = job("9", RUNNING)
                .setArray("0-99%4")
                .setGpuMemoryMb(8192)
                .setGpuModel("A100")
                .setCpus(1)
                .addAfter("7")
                .setTasks(TaskCounts.newBuilder()
                        .setTotal(100)
                        .setCompleted(37)
                        .setRunning(4)
                        .setQueued(58)
                        .setFailed(1))
                .addAttempts(FAILED_JOB.getAttempts(0).toBuilder().setTask("9.3"))
                .addAttempts(Attempt.newBuilder().setTask("9.40").setNumber(2).setNode("gpu-1"))
                .build();
        node.on("StreamJobs", answer(page("", array))).on("GetJob", answer(array));

        assertThat(berth("jobs").stdout())
                .hasLineCount(3)
                .contains(" 8GiB ")
                .endsWith("37/100 completed, 4 running, 58 queued, 1 failed\n");
        assertThat(berth("status", "9").stdout()).isEqualTo("""
                Job:       9
                State:     RUNNING
                Array:     0-99%4
                Tasks:     37/100 completed, 4 running, 58 queued, 1 failed
                Priority:  0
                Resources: 8 GiB of a GPU (A100), 1 CPU
                After:     7
                Attempts:  9.3 #1 on gpu-1, GPU 0,3, pid 4242: exited with code 3
                           9.40 #2 on gpu-1
                           and more: `berth jobs tasks 9` lists them, and takes -s failed
                Log of:    9.3 #1
                Output:    99%
                           \\x1b[2Jdone
                """);
        assertThat(berth("status", "9", "--json").stdout())
                .contains("\"array\": \"0-99%4\"", "\"completed\": 37", "\"held\": false", "\"after_any\": []");
    }

    @Test
    void deadLettersComeFromTheWholeHistoryUnderTaschsColumns() {
        node.on("StreamJobs", answer(page("", FAILED_JOB)));

        assertThat(berth("jobs", "failed").stdout()).isEqualTo("""
                JOB_ID  STATE   USER  WORKER  COMMAND          REASON
                ------  ------  ----  ------  ---------------  ------
                7       FAILED  ada   gpu-1   python train.py  exited with code 3
                """);
        assertThat(node.requests("StreamJobs", ListJobsRequest.parser()))
                .containsExactly(ListJobsRequest.newBuilder()
                        .addStates(FAILED)
                        .setAll(true)
                        .build());
    }

    @Test
    void cancelHandlesEveryIdPastAnUnknownOne() {
        node.on(
                        "CancelJob",
                        answer(cancelling(job("1", RUNNING), false)),
                        refuse(ErrorCode.NOT_FOUND, "there is no job 99."),
                        answer(cancelling(job("2", RUNNING), false)),
                        answer(cancelling(job("3", COMPLETED), true)))
                .on(
                        "WaitJob",
                        answer(job("1", CANCELLED).build()),
                        answer(job("2", RUNNING).build()));

        assertThat(berth("cancel", "1", "99", "2", "3"))
                .isEqualTo(new Result(1, """
                1 CANCELLED cancelled
                2 RUNNING stopping; it is killed if it outlasts the grace time
                3 COMPLETED had already ended
                """, "berth: NOT_FOUND: there is no job 99.\n"));
    }

    @Test
    void nodesAndGpusShowWhatIsReservedBesideRealUse() {
        Node gpuNode = Node.newBuilder()
                .setName("gpu-1")
                .setRole("both")
                .setLeader(true)
                .setState(NodeState.READY)
                .setAd(Ad.newBuilder()
                        .setOs("linux")
                        .setArchitecture("amd64")
                        .putLabels("rack", "a1")
                        .setCpuCores(16)
                        .setTotalMemoryMb(65536)
                        .setGpuCount(2)
                        .setPool("hpc")
                        .setCudaVersion("12.4"))
                .setEnforcement(Enforcement.newBuilder()
                        .setCpu("cgroup1")
                        .setMemory("watch")
                        .setKill("cgroup1"))
                .setLoadAverage(1.5)
                .setRunningTasks(1)
                .setCpus(16)
                .setReservedCpus(0.1 + 0.2)
                .setMemoryMb(65536)
                .addGpus(Gpu.newBuilder()
                        .setModel("H100")
                        .setMemoryMb(81920)
                        .setUsedMemoryMb(1536)
                        .setUtilizationPercent(87)
                        .setTemperatureCelsius(71)
                        .setCondition(Gpu.Condition.BUSY)
                        .setReserved(1)
                        .addHolders(GpuHolder.newBuilder().setJob("7").setUser("ada")))
                .addGpus(Gpu.newBuilder()
                        .setIndex(1)
                        .setModel("H100")
                        .setCondition(Gpu.Condition.SICK)
                        .setReason("lost"))
                .build();
        node.on(
                "ListNodes",
                answer(ListNodesResponse.newBuilder().addNodes(gpuNode).build()));

        assertThat(berth("nodes").stdout())
                .containsIgnoringWhitespaces(
                        "gpu-1 READY both,leader linux amd64 1.50 1 0.3/16 0G/64G 1/2 hpc cgroup1(cpu,kill)+watch(memory) 2x H100 -");
        assertThat(berth("nodes", "--long").stdout()).isEqualTo("""
                Node: gpu-1
                  OS: linux | Arch: amd64 | Cores: 16 | Memory: 65536MB | GPUs: 2
                  GPU 0: H100 (81920MB)
                  GPU 1: H100 (memory unknown)
                  CUDA: 12.4
                  Pool: hpc
                  Enforces: cgroup1(cpu,kill)+watch(memory)
                """);
        assertThat(berth("gpus").stdout()).isEqualTo("""
                NODE   GPU  MODEL  RESERVED  BUSY  MEMORY    TEMP  CONDITION  HOLDERS  REASON
                -----  ---  -----  --------  ----  --------  ----  ---------  -------  ------
                gpu-1  0    H100   100%      87%   1.5G/80G  71C   BUSY       7 (ada)  -
                gpu-1  1    H100   0%        -     -         -     SICK       -        lost
                """);
        assertThat(berth("nodes", "--json").stdout())
                .contains("\"leader\": true", "\"rack\": \"a1\"", "\"pool\": \"hpc\"", "\"memory\": \"watch\"");
        assertThat(berth("gpus", "--json").stdout())
                .contains(
                        "\"memory_mb\": 81920",
                        "\"memory_mb\": null",
                        "\"temperature_celsius\": 71",
                        "\"temperature_celsius\": null",
                        "\"condition\": \"SICK\"",
                        "\"reason\": \"lost\"");
    }

    @Test
    void stopSaysWhatItWaitsForAndThenThereIsNoNode() {
        node.on("StopNode", call -> {
            call.send(StopNodeResponse.newBuilder()
                            .setRunningTasks(2)
                            .setWaitSeconds(70)
                            .build())
                    .succeed();
            node.dropLock();
        });

        assertThat(berth("stop", "--kill")).isEqualTo(new Result(0, "", """
                berth: waiting up to 1m10s for 2 running tasks; what is left then is killed
                berth: the node has stopped
                """));
        assertThat(node.requests("StopNode", StopNodeRequest.parser()))
                .containsExactly(StopNodeRequest.newBuilder().setKill(true).build());
        for (String command : new String[] {"stop", "jobs", "logs -f 7", "wait 7"}) {
            Result result = berth(command.split(" ", -1));
            assertThat(result.exitCode()).isEqualTo(1);
            assertThat(result.stderr()).contains("no node is running", "berth start");
        }
    }

    private static ListJobsResponse page(String nextToken, Job... jobs) {
        return ListJobsResponse.newBuilder()
                .addAllJobs(List.of(jobs))
                .setNextPageToken(nextToken)
                .build();
    }

    private static CancelJobResponse cancelling(Job.Builder job, boolean alreadyEnded) {
        return CancelJobResponse.newBuilder()
                .setJob(job)
                .setAlreadyEnded(alreadyEnded)
                .build();
    }
}
