package io.berth.cli;

import static io.berth.api.v1.JobState.CANCELLED;
import static io.berth.api.v1.JobState.COMPLETED;
import static io.berth.api.v1.JobState.FAILED;
import static io.berth.api.v1.JobState.QUEUED;
import static io.berth.api.v1.JobState.RUNNING;
import static io.berth.api.v1.LogStream.STDERR;
import static io.berth.api.v1.LogStream.STDOUT;
import static io.berth.cli.StandInNode.answer;
import static io.berth.cli.StandInNode.chunk;
import static io.berth.cli.StandInNode.hangUp;
import static io.berth.cli.StandInNode.refuse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.api.ErrorCode;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.TaskCounts;
import io.berth.api.v1.WaitJobRequest;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchingTest extends CommandFixture {
    @Test
    void runPrintsNothingOfItsOwnOnSuccess() {
        node.on("Submit", answer(JOB_7))
                .on(
                        "WaitJob",
                        answer(job("7", RUNNING).build()),
                        answer(job("7", COMPLETED).build()))
                .on("StreamLogs", answer(chunk(STDOUT, "out\r", 4, 0), chunk(STDERR, "err", 4, 3)));

        assertThat(berth("run", "true")).isEqualTo(new Result(0, "out\r", "err"));
    }

    @Test
    void runSaysWhyItWaitsAndShowsANoteOnce() {
        Attempt.Builder attempt = Attempt.newBuilder().setNote("it runs in a fresh directory");
        node.on("Submit", answer(JOB_7))
                .on(
                        "WaitJob",
                        answer(job("7", QUEUED)
                                .setReason("0 of 4 GPUs are free")
                                .build()),
                        answer(job("7", QUEUED).build()),
                        answer(job("7", RUNNING).addAttempts(attempt).build()),
                        answer(job("7", COMPLETED).addAttempts(attempt).build()))
                .on(
                        "StreamLogs",
                        answer(LogChunk.newBuilder().setNotice("attempt 2").build()));

        assertThat(berth("run", "true").stderr()).isEqualTo("""
                berth: job 7 is waiting: 0 of 4 GPUs are free
                berth: it runs in a fresh directory
                berth: attempt 2
                """);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            FAILED,      3,  , false,   3, false
            FAILED,    137,  , false, 137, false
            FAILED,    126,  , false, 126, true
            FAILED,    127,  , false, 127, true
            FAILED,       , 9, false, 137, true
            FAILED,       ,  , false,   1, true
            FAILED,      0,  ,  true,   1, true
            FAILED,      3,  ,  true,   3, true
            CANCELLED,   3,  , false,   3, true
            """)
    void runExitsAsTheJobDidAndExplainsWhatTheJobCouldNot(
            JobState state, Integer code, Integer signal, boolean timedOut, int exitCode, boolean explained) {
        Job.Builder ended = job("7", state).setReason("the reason").setTimedOut(timedOut);
        if (code != null) {
            ended.setExitCode(code);
        }
        if (signal != null) {
            ended.setSignal(signal);
        }
        node.on("Submit", answer(JOB_7)).on("WaitJob", answer(ended.build())).on("StreamLogs", answer());

        Result result = berth("run", "false");

        assertThat(result.exitCode()).isEqualTo(exitCode);
        assertThat(result.stderr()).matches(explained ? "berth: job 7 .*: the reason\n" : "");
    }

    @Test
    void runRetriesOnlyIfAskedAndStreamsFromTheFirstAttempt() {
        Job backingOff =
                job("7", QUEUED).addAttempts(Attempt.newBuilder().setNumber(1)).build();
        node.on("Submit", answer(JOB_7))
                .on("WaitJob", answer(backingOff), answer(job("7", COMPLETED).build()))
                .on("StreamLogs", answer());

        assertThat(berth("run", "--retries", "2", "true")).isEqualTo(new Result(0, "", ""));
        berth("run", "true");

        assertThat(node.requests("Submit", SubmitRequest.parser()))
                .allMatch(SubmitRequest::hasRetries)
                .extracting(SubmitRequest::getRetries)
                .containsExactly(2, 0);
        StreamLogsRequest logs =
                node.requests("StreamLogs", StreamLogsRequest.parser()).get(0);
        assertThat(logs.getAttempt()).isZero();
        assertThat(logs.getResume().getAttempt()).isEqualTo(1);
    }

    @Test
    void runFailsIfAnyTaskOfAnArrayDoes() {
        Job array = job("7", FAILED)
                .setArray("0-2")
                .setExitCode(3)
                .setTasks(TaskCounts.newBuilder().setTotal(3).setCompleted(2).setFailed(1))
                .build();
        node.on("Submit", answer(JOB_7)).on("WaitJob", answer(array)).on("StreamLogs", answer());

        assertThat(berth("run", "--array", "0-2", "true"))
                .isEqualTo(new Result(1, "", "berth: job 7 failed: 2/3 completed, 1 failed\n"));
    }

    @Test
    void waitCountsTheTasksOfArrays() {
        onTerminal = true;
        Job array = job("1", RUNNING)
                .setArray("0-99")
                .setTasks(TaskCounts.newBuilder().setTotal(100).setCompleted(30).setFailed(7))
                .build();
        node.on("WaitJob", answer(array), answer(job("2", COMPLETED).build()));

        assertThat(berth("wait", "1", "2").stderr()).contains("] 37/101 tasks ended", "] 38/101 tasks ended");
    }

    @Test
    void followingResumesOnTheNewPortAfterACutMidFrameAndNeverCallsTheOldOne() throws IOException {
        LogChunk first = chunk(STDOUT, "one\n", 104, 9);
        LogChunk second = chunk(STDOUT, "a long second line of output\n", 133, 9);
        CompletableFuture<Void> died = new CompletableFuture<>();
        node.on("StreamLogs", call -> {
            node.dropLock();
            call.send(first).sendHalf(second);
            died.complete(null);
        });

        CompletableFuture<Result> follower =
                CompletableFuture.supplyAsync(() -> berth("logs", "7", "-f", "--tail", "1"));
        await().until(died::isDone);
        try (StandInNode restarted =
                new StandInNode(home).on("StreamLogs", answer(second)).ready()) {
            Result result = follower.join();

            assertThat(result.exitCode()).isZero();
            assertThat(result.stdout()).isEqualTo("one\na long second line of output\n");
            assertThat(result.stderr()).hasLineCount(1);
            assertThat(restarted.requests("StreamLogs", StreamLogsRequest.parser()))
                    .containsExactly(StreamLogsRequest.newBuilder()
                            .setId("7")
                            .setFollow(true)
                            .setResume(first.getNext())
                            .build());
        }
        assertThat(node.calls("StreamLogs")).isEqualTo(1);
    }

    @Test
    void readerWhomTheNodeDroppedForStallingGoesOnWithoutAWord() {
        node.on("StreamLogs", call -> {
            if (node.calls("StreamLogs") == 1) {
                call.send(chunk(STDOUT, "one\n", 4, 0));
            } else {
                call.send(chunk(STDOUT, "two\n", 8, 0));
                call.succeed();
            }
        });

        Result result = berth("logs", "7");

        assertThat(result.exitCode()).isZero();
        assertThat(result.stdout() + result.stderr()).isEqualTo("one\ntwo\n");
    }

    @Test
    void aLogThatIsCutShortDoesNotPassForWhole() {
        node.on("StreamLogs", call -> {
            node.dropLock();
            call.send(chunk(STDOUT, "one\n", 4, 0));
        });

        Result result = berth("jobs", "logs", "7", "--stdout", "--attempt", "2", "--tail", "0");

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.stderr()).contains("UNAVAILABLE", "no node is running");
        assertThat(node.requests("StreamLogs", StreamLogsRequest.parser()))
                .containsExactly(StreamLogsRequest.newBuilder()
                        .setId("7")
                        .setStream(STDOUT)
                        .setAttempt(2)
                        .setTailLines(0)
                        .build());
    }

    @Test
    void waitCarriesOnAcrossAnOutage() {
        node.on(
                "WaitJob",
                answer(job("7", RUNNING).build()),
                hangUp(),
                answer(job("7", COMPLETED).build()));

        Result result = berth("wait", "7", "7");

        assertThat(result.exitCode()).isZero();
        assertThat(result.stderr()).hasLineCount(1);
    }

    @Test
    void waitNamesEveryJobThatDidNotComplete() {
        Map<String, JobState> states = Map.of("1", COMPLETED, "2", FAILED, "3", CANCELLED, "4", RUNNING);
        node.on("WaitJob", call -> {
            String id = call.request(WaitJobRequest.parser()).getId();
            call.send(job(id, states.get(id)).build()).succeed();
        });

        assertThat(berth("jobs", "wait", "1", "2", "3", "4", "--timeout", "0")).isEqualTo(new Result(1, "", """
                berth: job 2 failed
                berth: job 3 was cancelled
                berth: timed out; job 4 is running
                """));
        assertThat(node.requests("WaitJob", WaitJobRequest.parser()))
                .allMatch(request -> request.getTimeoutSeconds() == 0.001);
    }

    @Test
    void waitRefusesAnUnknownIdBeforeWaitingForTheOthers() {
        node.on("WaitJob", answer(job("1", RUNNING).build()), refuse(ErrorCode.NOT_FOUND, "there is no job 99."));

        assertThat(berth("wait", "1", "99")).isEqualTo(new Result(1, "", "berth: NOT_FOUND: there is no job 99.\n"));
    }

    @Test
    void waitDrawsProgressOnATerminalAndErasesIt() {
        onTerminal = true;
        node.on("WaitJob", answer(job("1", COMPLETED).build()));

        assertThat(berth("wait", "1", "2").stderr())
                .contains("] 1/2 jobs ended")
                .endsWith("\r\033[K");
    }
}
