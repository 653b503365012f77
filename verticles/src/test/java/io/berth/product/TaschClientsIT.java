package io.berth.product;

import static io.berth.product.TaschClient.job;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Iterables;
import io.vertx.core.json.JsonObject;
import io.vertx.grpc.common.GrpcStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasch's eight methods under {@code auth: none}. The numbers are those of the fields in Tasch's messages. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TaschClientsIT {
    private static final String NO_NODE = "ad.os == 'plan9'";
    private static final int QUEUE_SIZE = 5;

    private Machine machine;
    private TaschClient tasch;

    @BeforeAll
    void startNode(@TempDir Path directory) {
        machine = Machine.started(
                directory,
                "auth: none",
                "gpus: 2",
                "cpus: 8",
                "memory: 8G",
                "kill_grace: 1s",
                "max_retries: 0",
                "max_queue_size: " + QUEUE_SIZE);
        tasch = new TaschClient(machine, "");
    }

    @AfterEach
    void endWhatIsLeft() {
        for (String state : List.of("QUEUED", "RUNNING")) {
            tasch.list(state).forEach(row -> tasch.ask("CancelJob", Wire.of(1, row.text(1))));
        }
    }

    @AfterAll
    void stopNode() {
        tasch.close();
        machine.close();
    }

    @Test
    void everyFieldOfAJobArrivesAndComesBack() {
        long now = Instant.now().getEpochSecond();
        String command = "echo $A $CUDA_VISIBLE_DEVICES; echo aside >&2";
        Wire answer = tasch.ask(
                "SubmitJob",
                job("ad.cpu_cores >= 2.0", command)
                        .with(3, -4)
                        .with(4, "ada")
                        .with(5, 90)
                        .with(6, 2)
                        .withEntry(7, "A", "a,b"));
        String id = answer.text(1);

        assertThat(answer.text(2)).isEqualTo("QUEUED");
        Wire status = tasch.await(id, "COMPLETED");
        assertThat(Stream.of(1, 3, 4, 5, 6, 10).map(status::text))
                .containsExactly(id, Machine.NAME, command, "a,b 0,1\n", "", "");
        assertThat(Stream.of(7, 8, 9).map(status::number))
                .isSorted()
                .allSatisfy(time -> assertThat(time).isBetween(now, now + 120));
        Wire row = rowOf(id, "completed");
        assertThat(Stream.of(2, 3, 4, 5, 7, 9).map(row::text))
                .containsExactly("COMPLETED", command, "ad.cpu_cores >= 2.0", Machine.NAME, "ada", "");
        assertThat(Stream.of(6, 8).map(row::number)).containsExactly(-4L, status.number(7));
        assertThat(machine.job(id).getInteger("walltime_seconds")).isEqualTo(90);
    }

    @Test
    void zeroValuesMeanWhatTheyDidInTasch() {
        String waiting = tasch.submit(job(NO_NODE, "true"));
        Wire gang = tasch.ask("SubmitDistributedJob", job("", "echo $WORLD_SIZE $NPROC_PER_NODE"));

        Wire status = tasch.status(waiting);
        assertThat(Stream.of(2, 3, 5, 6).map(status::text)).containsExactly("QUEUED", "", "", "");
        assertThat(Stream.of(8, 9).map(status::number)).containsOnly(0L);
        assertThat(rowOf(waiting, "").number(6)).isEqualTo(10);
        assertThat(rowOf(waiting, "Queued").text(7)).isEqualTo("anonymous");
        assertThat(tasch.await(gang.texts(2).get(0), "COMPLETED").text(5)).startsWith("1 ");
        assertThat(machine.job(gang.text(1)).getDouble("gpus")).isZero();
        assertThat(tasch.list("no such state")).isEmpty();
    }

    @Test
    void everyFieldOfAGangArrivesAndItsIdsAreAcceptedBack() {
        Wire answer = tasch.ask(
                "SubmitDistributedJob",
                job("ad.cpu_cores >= 3", "echo $MASTER_PORT $NPROC_PER_NODE $A")
                        .with(3, 1)
                        .with(4, 2)
                        .with(5, 7)
                        .with(6, "bob")
                        .with(7, 60)
                        .with(8, 29_731)
                        .withEntry(9, "A", "x"));
        String group = answer.text(1);

        assertThat(answer.texts(2)).containsExactly(group + ".0");
        assertThat(answer.text(3)).isEqualTo("QUEUED");
        for (String id : List.of(group, group + ".0", group + "-r0")) {
            Wire status = tasch.await(id, "COMPLETED");
            assertThat(Stream.of(1, 5, 10).map(status::text)).containsExactly(id, "29731 2 x\n", group);
            assertThat(logOf(id)).singleElement().asString().endsWith("29731 2 x");
            assertThat(tasch.ask("CancelJob", Wire.of(1, id)).text(3)).isEqualTo("Already COMPLETED");
            assertThat(tasch.ask("ReportResult", Wire.of(1, id)).number(1)).isOne();
        }
        assertThat(rowOf(group + ".0", "").text(9)).isEqualTo(group);
        assertThat(machine.job(group).getMap())
                .containsEntry("priority", 7)
                .containsEntry("user", "bob")
                .containsEntry("walltime_seconds", 60)
                .containsEntry("cpus", 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "999999", "deadbeef", "00000001", "dj-0a1b2c3d-r0", "1.7", "99999999999999999999"})
    void unknownIdIsAnAnswerAndNoError(String id) {
        Wire cancelled = tasch.ask("CancelJob", Wire.of(1, id));

        assertThat(Stream.of(1, 2, 3).map(cancelled::text)).containsExactly(id, "NOT_FOUND", "Job not found");
        assertThat(tasch.status(id).text(2)).isEqualTo("NOT_FOUND");
        assertThat(logOf(id)).isEmpty();
        assertThat(tasch.ask("ReportResult", Wire.of(1, id)).number(1)).isOne();
    }

    @Test
    void cancelSaysSoOnceAndEndsTheLogStream() {
        String id = tasch.submit(job("", "echo begun; sleep 300"));
        List<Wire> lines = new CopyOnWriteArrayList<>();
        CompletableFuture<TaschClient.Reply> stream = tasch.begin("StreamLogs", Wire.of(1, id), lines);
        Machine.eventually(() -> !lines.isEmpty());
        assertThat(tasch.status(id).text(5)).isEmpty();

        assertThat(Stream.of(2, 3).map(tasch.ask("CancelJob", Wire.of(1, id))::text))
                .containsExactly("CANCELLED", "Cancelled");

        assertThat(stream.join().succeeds())
                .map(line -> line.text(3))
                .hasSize(2)
                .startsWith("begun")
                .last()
                .asString()
                .startsWith("cancelled by");
        assertThat(Stream.of(2, 3).map(tasch.ask("CancelJob", Wire.of(1, id))::text))
                .containsExactly("CANCELLED", "Already CANCELLED");
    }

    @Test
    void failuresAreInTaschsWordsAndAreDeadLetters() {
        String exited = tasch.submit(job("", "exit 3"));
        String killed = tasch.submit(job("", "kill -9 $$"));
        String late = tasch.submit(job("", "sleep 300").with(5, 1));

        assertThat(Stream.of(exited, killed, late)
                        .map(id -> tasch.await(id, "FAILED").text(6)))
                .containsExactly("exit status 3", "signal: killed", "walltime exceeded (1s)");
        assertThat(tasch.list("dead_letter"))
                .allMatch(row -> row.text(2).equals("FAILED"))
                .map(row -> row.text(1))
                .contains(exited, killed, late);
    }

    @Test
    void logHasBothStreamsALineToAMessageAndThenHowItEnded() {
        long now = Instant.now().toEpochMilli();
        String id = tasch.submit(job("", "printf 'one\\n\\nt\\377o'; echo careful >&2; exit 2"));

        List<Wire> lines = tasch.call("StreamLogs", Wire.of(1, id)).succeeds();

        assertThat(lines).allSatisfy(line -> {
            assertThat(line.number(1)).isBetween(now, now + 120_000);
            assertThat(line.text(4)).isEqualTo(id);
        });
        assertThat(lines)
                .map(line -> line.text(2) + " " + line.text(3))
                .containsSubsequence("INFO one", "INFO ", "INFO t\uFFFDo")
                .contains("WARN careful")
                .endsWith("ERROR exited with code 2 on " + Machine.NAME)
                .hasSize(5);
    }

    @Test
    void outputIsWholeUpToAMebibyteAndAHugeOneBreaksNoClient() {
        String medium = tasch.submit(job("", "seq 20000"));
        String huge = tasch.submit(job("", "head -c 6000000 /dev/zero | tr '\\0' '\\377'; echo end"));

        assertThat(tasch.await(medium, "COMPLETED").text(5).lines())
                .hasSize(20_000)
                .startsWith("1")
                .endsWith("20000");
        assertThat(logOf(medium)).hasSize(20_000);
        assertThat(tasch.await(huge, "COMPLETED").text(5))
                .startsWith("[4951428 earlier bytes are left out")
                .endsWith("end\n");
        assertThat(logOf(huge).stream().mapToInt(String::length).sum()).isEqualTo(6_000_003);
    }

    @Test
    void listThatWouldBeTooLargeKeepsWhatWaitsAndTheNewest() {
        String waiting = tasch.submit(job(NO_NODE, "true"));
        List<String> groups = new ArrayList<>();
        for (int copy = 0; copy < 6; copy++) {
            groups.add(tasch.ask(
                            "SubmitDistributedJob",
                            job("", "true " + "x".repeat(100_000)).with(3, 256))
                    .text(1));
            tasch.ask("CancelJob", Wire.of(1, groups.get(copy)));
        }

        assertThat(tasch.list(""))
                .map(row -> row.text(1))
                .contains(waiting, groups.get(5) + ".0", groups.get(5) + ".255")
                .doesNotContain(groups.get(0) + ".0");
    }

    @Test
    void adIsJsonWithEveryKeyOfTaschs() {
        Wire entry =
                Iterables.getOnlyElement(tasch.ask("WorkerStatus", Wire.EMPTY).messages(1));
        JsonObject ad = new JsonObject(entry.text(2));

        assertThat(entry.text(1)).isEqualTo(Machine.NAME);
        assertThat(ad.getMap())
                .containsEntry("os", "linux")
                .containsEntry("cpu_cores", 8)
                .containsEntry("total_memory_mb", 8192)
                .containsEntry("gpu_count", 2)
                .containsEntry("gpu_vendor", "nvidia")
                .containsEntry("rocm_version", "")
                .containsKeys("architecture", "cpu_model", "available_mem_mb", "host_type", "cuda_version");
        assertThat(ad.getLong("timestamp")).isCloseTo(Instant.now().getEpochSecond(), within(600L));
        assertThat(ad.getJsonArray("gpu_models")).hasSize(2);
        assertThat(ad.getJsonArray("gpu_memory_mb")).hasSize(2);
    }

    @Test
    void requirementReservesWhatItAsksForUnlessItIsOnlyOneChoice() {
        String holder = tasch.submit(job("ad.cpu_cores >= 5 && ad.total_memory_mb >= 6000", "sleep 300"));
        String needsCpus = tasch.submit(job("ad.cpu_cores >= 4", "true"));
        String needsMemory = tasch.submit(job("ad.total_memory_mb >= 4000", "true"));

        tasch.await(
                tasch.submit(
                        job("ad.cpu_cores >= 8 || ad.gpu_count > 0", "true").with(3, 1)),
                "COMPLETED");

        assertThat(Stream.of(holder, needsCpus, needsMemory)
                        .map(id -> tasch.status(id).text(2)))
                .containsExactly("RUNNING", "QUEUED", "QUEUED");
        tasch.ask("CancelJob", Wire.of(1, holder));
        tasch.await(needsCpus, "COMPLETED");
        tasch.await(needsMemory, "COMPLETED");
    }

    @Test
    void badRequirementAndAFullQueueAreRefused() {
        tasch.call("SubmitJob", job("ad.cpu_cores >=", "true")).isRefused(GrpcStatus.INVALID_ARGUMENT, "not valid CEL");
        tasch.call("SubmitDistributedJob", job("ad.gpus > 1", "true"))
                .isRefused(GrpcStatus.INVALID_ARGUMENT, "no field 'gpus'");
        for (int copy = 0; copy < QUEUE_SIZE; copy++) {
            tasch.submit(job(NO_NODE, "true"));
        }

        tasch.call("SubmitJob", job(NO_NODE, "true")).isRefused(GrpcStatus.RESOURCE_EXHAUSTED, "max_queue_size");
    }

    @Test
    void reportStopsARunningJobWhichEndsAsReportedEvenThroughACrash() throws IOException {
        String stubborn = tasch.submit(job("", "trap '' TERM; echo $$ >" + machine.directory + "/pid; sleep 300")
                .with(6, 2));
        String next = tasch.submit(job("", "echo real; sleep 300").with(6, 1));
        String pid = machine.awaitFile("pid");
        tasch.call("ReportResult", Wire.of(1, next).with(3, 1))
                .isRefused(GrpcStatus.FAILED_PRECONDITION, "is not running");

        assertThat(tasch.ask(
                                "ReportResult",
                                Wire.of(1, stubborn)
                                        .with(2, Machine.NAME)
                                        .with(3, 1)
                                        .with(4, "by hand")
                                        .with(6, 1)
                                        .with(7, 2))
                        .number(1))
                .isOne();
        tasch.await(next, "RUNNING");
        assertThat(Machine.isAlive(pid)).isFalse();
        tasch.ask("ReportResult", Wire.of(1, next).with(5, "bad weights"));
        machine.killDaemon();
        machine.start();

        assertThat(Stream.of(5, 6).map(tasch.await(stubborn, "COMPLETED")::text))
                .containsExactly("by hand", "");
        assertThat(tasch.await(next, "FAILED").text(6)).isEqualTo("bad weights");
        assertThat(machine.job(next).getString("reason")).matches("settled as failed by \\S+: bad weights");
        assertThat(machine.shell("cat home/berth.log.*").succeeds().stdout())
                .containsPattern("no token.* settled job " + next + " of \\S+ as failed");
    }

    @Test
    void stoppingNodeIsUnavailable() {
        String id = tasch.submit(job("", "sleep 300"));
        Run stop = machine.berth("stop");
        Machine.eventually(() -> stop.stderr().contains("waiting up to"));

        tasch.call("SubmitJob", job("", "true")).isRefused(GrpcStatus.UNAVAILABLE, "DRAINING");

        machine.berth("cancel", id).exitCode();
        stop.succeeds();
        machine.start();
    }

    private Wire rowOf(String id, String filter) {
        return tasch.list(filter).stream()
                .filter(row -> row.text(1).equals(id))
                .findFirst()
                .orElseThrow();
    }

    private List<String> logOf(String id) {
        return tasch.call("StreamLogs", Wire.of(1, id)).succeeds().stream()
                .map(line -> line.text(3))
                .toList();
    }
}
