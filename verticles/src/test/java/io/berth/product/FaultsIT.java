package io.berth.product;

import static io.berth.product.Machine.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Three masters and two workers under steady submissions, through every fault in turn. scripts/faults runs more rounds. */
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "network namespaces need root: run scripts/test --all")
@Isolated("five nodes and their clients need the whole machine")
class FaultsIT {
    private static final int ROUNDS = Integer.getInteger("berth.fault.rounds", 1);
    private static final int CLIENT = 4;
    private static final int OTHER_WORKER = 5;

    private final ListMultimap<String, Duration> pauses =
            MultimapBuilder.linkedHashKeys().arrayListValues().build();
    private Lab lab;
    private Traffic traffic;

    @Test
    @Timeout(value = 12, unit = TimeUnit.HOURS)
    void noAcknowledgedJobIsLostNoAttemptStartsTwiceAndNoGpuIsShared(
            @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
        try (Namespaces network = new Namespaces(directory, 5);
                Lab five = new Lab(directory, network, "gpus: 2", "cpus: 4")) {
            lab = five;
            assemble();
            try (Traffic steady = new Traffic(lab.machine(CLIENT))) {
                traffic = steady;
                for (int round = 0; round < ROUNDS; round++) {
                    endureEveryFault(network);
                }
                judge(traffic.finish());
            }
        }
    }

    private void assemble() {
        lab.found("master", 1, 2, 3);
        String mastersInvite = lab.invite(1, "master");
        String workersInvite = lab.invite(1, "worker");
        List.of(2, 3).forEach(number -> lab.join(number, mastersInvite));
        List.of(CLIENT, OTHER_WORKER).forEach(number -> lab.join(number, workersInvite));
        lab.start(1, 2, 3, 4, 5);
        awaitWhole();
    }

    private void endureEveryFault(Namespaces network) throws IOException {
        endure("kill -9 of the leader", leader -> lab.machine(leader).killDaemon(), leader -> lab.start(leader));
        endure("a frozen leader", leader -> signal("STOP", leader), leader -> signal("CONT", leader));
        endure("an isolated leader", network::isolate, network::heal);
        endure("a leader that hears nothing", network::deafen, network::heal);
        endure(
                "kill -9 of a worker",
                leader -> lab.machine(OTHER_WORKER).killDaemon(),
                leader -> lab.start(OTHER_WORKER));
        endure(
                "kill -9 and restart of every node",
                leader -> traffic.withoutSubmitting(() -> {
                    String pids = IntStream.rangeClosed(1, 5)
                            .mapToObj(number ->
                                    Long.toString(lab.machine(number).endpoint().pid()))
                            .collect(joining(" "));
                    lab.machine(CLIENT).shell("kill -9 " + pids).succeeds();
                    eventually(() -> IntStream.rangeClosed(1, 5)
                            .noneMatch(number -> NodeLock.isHeld(Home.at(lab.machine(number).home))));
                    lab.start(1, 2, 3, 4, 5);
                }),
                leader -> {});
    }

    private void endure(String fault, IntConsumer cause, IntConsumer mend) throws IOException {
        traffic.awaitService();
        int leader = awaitWhole();
        long began = System.currentTimeMillis();
        cause.accept(leader);
        try {
            traffic.awaitService();
        } finally {
            mend.accept(leader);
        }
        awaitWhole();
        // Through the recovery too, since an old leader that comes back could disturb the new one.
        pauses.put(fault, traffic.longestPauseSince(began));
    }

    private int awaitWhole() {
        int leader = lab.awaitReady(CLIENT, 1, 2, 3, 4, 5);
        // A master that was cut off must have found its way back, and not merely still be listed.
        List.of(1, 2, 3).forEach(master -> eventually(() -> !lab.nodes(master).isEmpty()));
        return leader;
    }

    private void signal(String name, int number) {
        lab.machine(CLIENT)
                .shell("kill -" + name + " " + lab.machine(number).endpoint().pid())
                .succeeds();
    }

    private void judge(JsonObject filler) throws IOException {
        Machine client = lab.machine(CLIENT);
        List<String> acknowledged = traffic.acknowledged();
        client.berth(Stream.concat(Stream.of("wait"), acknowledged.stream()).toArray(String[]::new))
                .succeeds();
        List<String> attempts =
                traffic.starts().stream().map(Traffic.Start::attempt).toList();
        List<String> tasks = attempts.stream()
                .map(attempt -> attempt.substring(0, attempt.lastIndexOf('.')))
                .toList();

        assertThat(acknowledged).doesNotHaveDuplicates();
        assertThat(tasks)
                .as("with no retries, not even a task starts twice")
                .doesNotHaveDuplicates()
                .containsAll(acknowledged.stream().map(id -> id + ".0").toList());
        assertThat(client.directory.resolve("shared")).doesNotExist();
        assertThat(filler.getJsonObject("tasks").getInteger("failed")).isZero();
        System.out.printf(
                "faults: %d rounds, %d acknowledged jobs, %d attempts%n", ROUNDS, acknowledged.size(), attempts.size());
        pauses.asMap().forEach((fault, all) -> {
            List<Long> millis = all.stream().map(Duration::toMillis).sorted().toList();
            System.out.printf(
                    "faults: %-35s nothing started for %5d ms at the median, %5d ms at most%n",
                    fault, millis.get(millis.size() / 2), millis.get(millis.size() - 1));
        });
    }
}
