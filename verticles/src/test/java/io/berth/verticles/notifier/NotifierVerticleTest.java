package io.berth.verticles.notifier;

import static io.berth.verticles.notifier.Fixtures.failedJob;
import static io.berth.verticles.notifier.Fixtures.inFolder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Job;
import io.berth.api.v1.ListJobsResponse;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Events;
import io.berth.config.JobEndHooks;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(30)
class NotifierVerticleTest {
    private static final Logger LOGGER = Logger.getLogger(NoticeQueue.class.getName());
    private static final String HANG = "echo $$ >> pids; exec sleep 60";

    private final Vertx vertx = Vertx.vertx();
    private final Bus bus = new Bus(vertx);
    private final List<String> log = new CopyOnWriteArrayList<>();

    @AutoClose
    private final Receiver receiver = new Receiver();

    @TempDir
    Path folder;

    @BeforeEach
    void captureLog() {
        LOGGER.setFilter(entry -> {
            log.add(entry.getMessage());
            return false;
        });
    }

    @AfterEach
    void stop() {
        vertx.close().await();
        LOGGER.setFilter(null);
    }

    @Test
    void bothHooksGetTheJobAsOneLineOfJsonWithoutItsOutput() {
        deploy(true, "cat > notice");

        publish(List.of(failedJob(7)
                .setName("modèle \"b\"")
                .setNode("gpu-1")
                .setEndTime(Timestamp.newBuilder().setSeconds(1_700_000_000))
                .addAttempts(Attempt.newBuilder()
                        .setNumber(1)
                        .setStdoutTail(ByteString.copyFromUtf8("private"))
                        .setStderrTail(ByteString.copyFromUtf8("private")))
                .build()));

        await().until(() -> receiver.requests.size() == 1);
        Receiver.Request request = receiver.requests.get(0);
        assertThat(request.method()).isEqualTo("POST");
        assertThat(request.target()).isEqualTo("/secret?key=secret");
        assertThat(request.headers().getFirst("Content-Type")).isEqualTo("application/json");
        assertThat(request.json().getMap())
                .containsEntry("id", "7")
                .containsEntry("name", "modèle \"b\"")
                .containsEntry("state", "FAILED")
                .containsEntry("node", "gpu-1")
                .containsEntry("exit_code", 3)
                .containsEntry("start_time", null)
                .containsEntry("end_time", "2023-11-14T22:13:20Z");
        assertThat(request.body()).hasLineCount(1).contains("\"number\":1").doesNotContain("private", "_tail");
        await().ignoreExceptions()
                .until(() -> Files.readString(folder.resolve("notice")).equals(request.body()));
    }

    @Test
    void aStuckCommandDelaysNeitherTheWebhookNorTheStop() throws IOException {
        String deployment = deploy(true, HANG);

        publish(jobs(10));

        await().until(() -> receiver.requests.size() == 10);
        assertThat(receiver.requests)
                .extracting(request -> request.json().getString("id"))
                .doesNotHaveDuplicates();
        await().ignoreExceptions().until(() -> lines("pids").size() >= NoticeQueue.AT_ONCE);
        vertx.undeploy(deployment).await();
        assertThat(lines("pids")).hasSize(NoticeQueue.AT_ONCE).allSatisfy(Fixtures::awaitDeath);
        assertThat(log).containsExactly("Gave up telling on_job_end.command of 10 jobs: the node is stopping");
    }

    @Test
    void aSilentWebhookDelaysNeitherTheCommandNorTheStop() {
        receiver.answer(Collections.nCopies(10, Receiver.SILENCE).toArray(Integer[]::new));
        String deployment = deploy(true, "echo $BERTH_JOB_ID >> ids");

        publish(jobs(10));

        await().ignoreExceptions().until(() -> lines("ids").size() == 10);
        vertx.undeploy(deployment).await();
        assertThat(log).containsExactly("Gave up telling the webhook on 127.0.0.1 of 10 jobs: the node is stopping");
    }

    @Test
    void aStopLetsACommandThatIsNearlyDoneFinish() throws IOException {
        String deployment = deploy(false, "touch begun; sleep 0.3; echo $BERTH_JOB_ID > ids");
        publish(jobs(1));
        await().pollDelay(Duration.ZERO).until(() -> Files.exists(folder.resolve("begun")));

        vertx.undeploy(deployment).await();

        assertThat(lines("ids")).containsExactly("1");
    }

    @Test
    void manyFailuresAreTwoLinesThatShowOnlyTheHost() {
        receiver.answer(Collections.nCopies(10, 403).toArray(Integer[]::new));
        String deployment = deploy(true, "true");

        publish(jobs(10));

        await().until(() -> receiver.requests.size() == 10);
        vertx.undeploy(deployment).await();
        assertThat(log)
                .extracting(line -> line.replaceFirst("job \\d+", "job N"))
                .containsExactly(
                        "Could not tell the webhook on 127.0.0.1 of job N: it answered 403",
                        "Could not tell the webhook on 127.0.0.1 of job N: it answered 403 (and 8 more like it)");
    }

    @Test
    void jobsBeyondTheQueuesLengthAreDroppedAndLoggedOnce() {
        deploy(false, HANG);
        int room = NoticeQueue.AT_ONCE + NoticeQueue.MOST_WAITING;

        publish(jobs(room + 100));

        await().untilAsserted(() -> assertThat(log)
                .containsExactly("Could not tell on_job_end.command of job " + (room + 1) + ": its queue is full"));
    }

    @Test
    void theQueueIsBoundedInBytesToo() {
        deploy(false, HANG);
        String command = "x".repeat(NoticeQueue.MOST_BYTES / 100);

        publish(jobs(100).stream()
                .map(job -> job.toBuilder().setCommand(command).build())
                .toList());

        await().untilAsserted(() ->
                assertThat(log).containsExactly("Could not tell on_job_end.command of job 100: its queue is full"));
    }

    private String deploy(boolean withWebhook, String command) {
        JobEndHooks hooks = new JobEndHooks(
                withWebhook ? Optional.of(receiver.url()) : Optional.empty(),
                Optional.of(inFolder(folder, command)),
                Duration.ofMinutes(1));
        return vertx.deployVerticle(new NotifierVerticle(bus, hooks)).await();
    }

    private void publish(List<Job> jobs) {
        bus.publish(
                Events.JOBS_ENDED,
                ListJobsResponse.newBuilder().addAllJobs(jobs).build());
    }

    private static List<Job> jobs(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(id -> failedJob(id).build())
                .toList();
    }

    private List<String> lines(String file) throws IOException {
        return Files.readAllLines(folder.resolve(file));
    }
}
