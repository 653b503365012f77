package io.berth.cli;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.cli.StandInNode.answer;
import static io.berth.cli.StandInNode.refuse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Timestamp;
import io.berth.api.ErrorCode;
import io.berth.api.v1.CancelJobRequest;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.GpuHolder;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.ListSchedulesResponse;
import io.berth.api.v1.ListTasksResponse;
import io.berth.api.v1.ListUsageResponse;
import io.berth.api.v1.Node;
import io.berth.api.v1.RemoveScheduleRequest;
import io.berth.api.v1.RemoveScheduleResponse;
import io.berth.api.v1.RetryJobResponse;
import io.berth.api.v1.Schedule;
import io.berth.api.v1.UpdateJobRequest;
import io.berth.api.v1.Usage;
import org.junit.jupiter.api.Test;

/** The commands that explain the queue and change it. */
class SchedulingTest extends CommandFixture {
    @Test
    void whyGivesTheReasonsThePlaceAndTheEstimate() {
        node.on(
                "ExplainJob",
                answer(Explanation.newBuilder()
                        .setVerdict(Explanation.Verdict.BUSY)
                        .setReason("0 of 4 GPUs are free")
                        .addDetails("job 3 holds 4")
                        .addDetails("its name is \033[2J")
                        .setQueuePosition(2)
                        .setQueueLength(5)
                        .setEstimatedStart(Timestamp.newBuilder().setSeconds(1_700_000_000))
                        .build()));

        assertThat(berth("why", "7").stdout()).startsWith("""
                Verdict:   fits, but what it needs is busy or away
                Reason:    0 of 4 GPUs are free
                Details:   job 3 holds 4
                           its name is \\x1b[2J
                Queue:     place 2 of 5
                Estimate:  starts at 2023-11-1""");
        assertThat(berth("jobs", "why", "7", "--json").stdout())
                .contains("\"verdict\": \"BUSY\"", "\"estimated_start\": \"2023-11-14T22:13:20Z\"");
    }

    @Test
    void eachChangeSendsOnlyItsOwnField() {
        node.on("UpdateJob", answer(job("7", QUEUED).build()));

        assertThat(berth("jobs", "hold", "7").stdout()).isEqualTo("7 QUEUED held\n");
        assertThat(berth("jobs", "release", "7", "--json").stdout()).startsWith("[");
        assertThat(berth("jobs", "priority", "7", "-5").stdout()).isEqualTo("7 QUEUED priority -5\n");
        assertThat(berth("jobs", "update", "7", "--walltime", "0", "--json").stdout())
                .startsWith("{");

        assertThat(node.requests("UpdateJob", UpdateJobRequest.parser()))
                .containsExactly(
                        update().setHeld(true).build(),
                        update().setHeld(false).build(),
                        update().setPriority(-5).build(),
                        update().setWalltimeSeconds(0).build());
    }

    @Test
    void tasksAreListedToTheLastPage() {
        node.on(
                "ListTasks",
                answer(ListTasksResponse.newBuilder()
                        .addTasks(job("7.1", QUEUED))
                        .setNextPageToken("2")
                        .build()),
                answer(ListTasksResponse.newBuilder()
                        .addTasks(job("7.5", QUEUED))
                        .build()));

        assertThat(berth("jobs", "tasks", "7", "-s", "queued")
                        .stdout()
                        .lines()
                        .skip(2)
                        .map(row -> row.split(" ", 2)[0]))
                .containsExactly("7.1", "7.5");
    }

    @Test
    void retryHandlesEveryIdOncePastARefusal() {
        node.on(
                "RetryJob",
                refuse(ErrorCode.WRONG_STATE, "job 1 is running."),
                answer(RetryJobResponse.newBuilder()
                        .setJob(job("2", QUEUED))
                        .addWarnings("it fits nowhere")
                        .build()));

        assertThat(berth("jobs", "retry", "1", "2", "2")).isEqualTo(new Result(1, "2 QUEUED retried\n", """
                berth: WRONG_STATE: job 1 is running.
                berth: warning: job 2: it fits nowhere
                """));
    }

    @Test
    void aSharedGpuShowsEachJobOnce() {
        serveTwoNodes();

        assertThat(berth("gpus").stdout()).contains("  7 (ada, 2 tasks, 50%), 8 (ada, 25%)  -\n", "  9 (ada)  ");
    }

    @Test
    void releasingGpusCancelsEachHolderOnceAndOnlyOnThatNode() {
        serveTwoNodes();
        node.on(
                "CancelJob",
                call -> call.send(CancelJobResponse.newBuilder()
                                .setJob(job(
                                        call.request(CancelJobRequest.parser()).getId(), CANCELLED))
                                .build())
                        .succeed());

        assertThat(berth("gpus", "release", "5", "0", "1", "2", "3")).isEqualTo(new Result(1, """
                7.0 CANCELLED cancelled
                7.1 CANCELLED cancelled
                8.0 CANCELLED cancelled
                9.0 CANCELLED cancelled
                """, """
                berth: gpu-1 has no GPU 5; `berth gpus` lists them
                berth: GPU 3 of gpu-1 is already free
                """));
        assertThat(berth("gpus", "release", "0", "--node", "gpu-2"))
                .isEqualTo(new Result(0, "4.0 CANCELLED cancelled\n", ""));
        assertThat(berth("gpus", "release", "0", "--node", "gpu-3").stderr()).contains("there is no node 'gpu-3'");
    }

    @Test
    void usageShowsLimitsOnlyWhereThereAreAny() {
        Usage.Builder ada = Usage.newBuilder()
                .setUser("ada")
                .setGpuHours(12.3456)
                .setPenalty(1.5)
                .setRunningTasks(2)
                .setMaxRunningTasks(8)
                .setRunningGpus(0.5)
                .setWaitingJobs(3);
        node.on("ListUsage", answer(ListUsageResponse.newBuilder().addUsers(ada).build()));

        assertThat(berth("usage").stdout()).isEqualTo("""
                USER  GPU_HOURS  CPU_HOURS  RECENT  PENALTY  TASKS  GPUS  WAITING
                ----  ---------  ---------  ------  -------  -----  ----  -------
                ada   12.35      0          0       1.5      2/8    0.5   3
                """);
        assertThat(berth("usage", "--json").stdout())
                .contains("\"max_running_tasks\": 8", "\"max_running_gpus\": null");
    }

    @Test
    void schedulesAreListedAndRemoved() {
        node.on(
                        "ListSchedules",
                        answer(ListSchedulesResponse.newBuilder()
                                .addSchedules(Schedule.newBuilder()
                                        .setName("poll")
                                        .setEverySeconds(900)
                                        .setSkipped("job 4 still runs"))
                                .addSchedules(Schedule.newBuilder()
                                        .setName("backup")
                                        .setCron("0 3 * * *")
                                        .setTimeZone("UTC"))
                                .build()))
                .on("RemoveSchedule", answer(RemoveScheduleResponse.getDefaultInstance()));

        assertThat(berth("schedules").stdout()).contains("every 15m", "job 4 still runs", "0 3 * * * (UTC)");
        assertThat(berth("schedules", "--json").stdout()).contains("\"every_seconds\": 900", "\"next_time\": null");
        assertThat(berth("schedules", "remove", "poll")).isEqualTo(new Result(0, "poll removed\n", ""));
        assertThat(node.requests("RemoveSchedule", RemoveScheduleRequest.parser())
                        .get(0)
                        .getName())
                .isEqualTo("poll");
    }

    private void serveTwoNodes() {
        Node.Builder other = Node.newBuilder().setName("gpu-2").addGpus(gpu(0, 1, "4.0"));
        Node.Builder local = Node.newBuilder()
                .setName("gpu-1")
                .addGpus(gpu(0, 0.25, "7.0", "7.1", "8.0"))
                .addGpus(gpu(1, 1, "9.0"))
                .addGpus(gpu(2, 1, "9.0"))
                .addGpus(gpu(3, 0));
        node.on(
                "ListNodes",
                answer(ListNodesResponse.newBuilder()
                        .addNodes(other)
                        .addNodes(local)
                        .build()));
    }

    private static Gpu gpu(int index, double share, String... tasks) {
        Gpu.Builder gpu = Gpu.newBuilder().setIndex(index);
        for (String task : tasks) {
            gpu.addHolders(GpuHolder.newBuilder()
                    .setJob(task.substring(0, 1))
                    .setTask(task)
                    .setUser("ada")
                    .setShare(share));
        }
        return gpu.build();
    }

    private static UpdateJobRequest.Builder update() {
        return UpdateJobRequest.newBuilder().setId("7");
    }
}
