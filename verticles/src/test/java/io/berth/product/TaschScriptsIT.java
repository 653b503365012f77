package io.berth.product;

import static io.berth.product.TaschClient.job;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.vertx.core.json.JsonObject;
import io.vertx.grpc.common.GrpcStatus;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The thirteen scenarios of Tasch's own test script, on two nodes that were set up from Tasch's files, with the output
 * read as that script reads it. The nodes need tokens, so Tasch's methods are tried with those here too.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Lengthy
class TaschScriptsIT {
    private static final String A100 = "NVIDIA A100-SXM4-80GB";

    private Lab lab;
    private Machine master;
    private Machine worker;

    @BeforeAll
    void moveTwoMachinesFromTasch(@TempDir Path directory) {
        lab = new Lab(directory, Lab.LOOPBACK);
        master = lab.machine(1);
        worker = lab.machine(2);
        adopt(master, "role: both\nnode_name: node-1\ngpus: 0", "--non-interactive", "--bind-addr", "127.0.0.2");
        adopt(
                worker,
                "role: worker\nnode_name: node-2\ngpus:" + ("\n  - {model: " + A100 + ", memory: 80G}").repeat(8),
                "--non-interactive");
        worker.berth("start").isRefused("bind_addr", "berth nodes invite");
        worker.berth(
                        "setup",
                        "--join",
                        worker.write("invite", lab.invite(1, "worker")).toString(),
                        "--bind-addr",
                        "127.0.0.3")
                .succeeds();
        lab.start(1, 2);
        Machine.eventually(() -> lab.nodes(1).values().stream()
                        .filter(node -> node.getString("state").equals("READY"))
                        .count()
                == 2);
    }

    @AfterAll
    void closeLab() {
        lab.close();
    }

    @Test
    void setupTakesTaschsFlagsAndMakesTheFilesDirectory() {
        Machine third = lab.machine(3);

        output(
                third,
                "tasch setup --non-interactive --role=worker --node-name=node-3 --master-addr=127.0.0.2 --gossip-port=7950 --grpc-port=50052 --zmq-port=5556 --config new/config.yaml");

        assertThat(third.directory.resolve("new/config.yaml"))
                .content()
                .contains(
                        "role: worker",
                        "node_name: node-3",
                        "master_addr: 127.0.0.2",
                        "gossip: 7950, bus: 5556, grpc: 50052");
    }

    @Test
    void bothNodesAppearFromEitherMachine() {
        assertThat(output(master, "tasch nodes")).contains("node-1", "node-2");
        assertThat(output(worker, "tasch --config home/config.yaml nodes --long | awk '/^Node:/ {print $2}'"))
                .isEqualTo("node-1\nnode-2");
    }

    @Test
    void echoJobsCompleteAndShowInTheListTheStatusAndTheLog() {
        String plain = submit("'ad.cpu_cores >= 1' 'echo hello'");
        String urgent = submit("--priority=1 --walltime=30 'ad.cpu_cores >= 1' 'echo urgent'");

        awaitState(plain, "COMPLETED");
        awaitState(urgent, "COMPLETED");
        assertThat(plain).matches("[0-9a-f]{8}");
        assertThat(output(worker, "tasch jobs --config=home/config.yaml | grep " + urgent + " | awk '{print $2, $5}'"))
                .isEqualTo("COMPLETED 1");
        assertThat(master.job(urgent).getInteger("walltime_seconds")).isEqualTo(30);
        String firstRow = output(master, "tasch jobs | tail -n +3 | awk 'NR == 1 {print $1}'");
        assertThat(output(master, "tasch jobs status " + firstRow))
                .containsPattern("Job: +" + firstRow)
                .contains("State:", "Command:", "Submit:");
        assertThat(output(master, "tasch jobs status " + plain))
                .containsPattern("State: +COMPLETED")
                .containsPattern("Worker: +node-[12]")
                .containsPattern("End: +\\d{4}-\\d\\d-\\d\\dT")
                .containsPattern("Output: +hello")
                .contains("Start:", "Duration:");
        assertThat(output(master, "tasch jobs logs " + plain + " --follow")).isEqualTo("hello");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ad.cpu_cores >= 9999", "ad.total_memory_mb >= 999999"})
    void jobThatNoNodeCanTakeWaitsAndCanBeCancelled(String requirement) {
        String id = submit("'" + requirement + "' 'echo never'");

        assertThat(stateOf(id)).isEqualTo("QUEUED");
        assertThat(master.why(id).getString("verdict")).isEqualTo("NEVER_FITS");
        assertThat(output(master, "tasch jobs cancel " + id))
                .startsWith(id + " CANCELLED ")
                .hasLineCount(1);
        assertThat(stateOf(id)).isEqualTo("CANCELLED");
    }

    @Test
    void trainRunsARankOnEachNode() {
        String group = output(
                master,
                "tasch jobs train --nodes=2 --gpus-per-node=0 --requirement='ad.cpu_cores >= 2' 'echo $RANK/$WORLD_SIZE' | awk '/Group ID:/ {print $3}'");

        awaitState(group, "COMPLETED");
        assertThat(output(master, "tasch jobs logs " + group + " | sort")).isEqualTo("[0] 0/2\n[1] 1/2");
        assertThat(output(master, "tasch jobs status " + group + ".1"))
                .containsPattern("Group: +" + group)
                .contains("2 CPUs");
    }

    @Test
    void variableReachesTheJob() {
        String id = submit("'ad.cpu_cores >= 1' 'echo $MY_VAR' --env=MY_VAR=hello_from_env");

        awaitState(id, "COMPLETED");
        assertThat(output(master, "tasch jobs logs " + id)).isEqualTo("hello_from_env");
    }

    @Test
    void coresAndMemoryInTheRequirementAreReservedUnlessAnOptionSaysOtherwise() {
        String fits = submit("'ad.cpu_cores >= 1 && ad.total_memory_mb >= 512' 'echo fits'");
        String overruled = submit("'ad.cpu_cores >= 2 && ad.total_memory_mb >= 512' true --cpus 0.5 --memory 64");

        awaitState(fits, "COMPLETED");
        assertThat(master.job(fits).getMap()).containsEntry("cpus", 1).containsEntry("memory_mb", 512);
        assertThat(master.job(overruled).getMap()).containsEntry("cpus", 0.5).containsEntry("memory_mb", 64);
    }

    @Test
    void everyMethodNeedsAToken() {
        try (TaschClient stranger = new TaschClient(master, "")) {
            for (String method : List.of(
                    "SubmitJob",
                    "SubmitDistributedJob",
                    "CancelJob",
                    "GetJobStatus",
                    "StreamLogs",
                    "WorkerStatus",
                    "ListJobs",
                    "ReportResult")) {
                stranger.call(method, Wire.EMPTY).isRefused(GrpcStatus.UNAUTHENTICATED, "token");
            }
        }
    }

    @Test
    void usersTokenBooksToThemAndReachesNothingOfAnothers() {
        String others = submit("true 'echo secret'");
        awaitState(others, "COMPLETED");
        try (TaschClient ada = new TaschClient(worker, output(master, "tasch token create ada"))) {
            String own = ada.submit(job("ad.os == 'plan9'", "true"));

            assertThat(master.job(own).getString("user")).isEqualTo("ada");
            assertThat(Stream.of(2, 5).map(ada.status(others)::text)).containsExactly("COMPLETED", "");
            ada.call("SubmitJob", job("", "true").with(4, "bob"))
                    .isRefused(GrpcStatus.PERMISSION_DENIED, "another user");
            ada.call("StreamLogs", Wire.of(1, others)).isRefused(GrpcStatus.PERMISSION_DENIED, "read its logs");
            ada.call("CancelJob", Wire.of(1, others)).isRefused(GrpcStatus.PERMISSION_DENIED, "cancel it");
            ada.call("ReportResult", Wire.of(1, own)).isRefused(GrpcStatus.PERMISSION_DENIED, "only an admin");
            assertThat(ada.ask("CancelJob", Wire.of(1, own)).text(2)).isEqualTo("CANCELLED");
        }
    }

    @Test
    void ranksOfAGangThatAnAdminFailedAreListedEachWithItsOwnState() {
        try (TaschClient admin = new TaschClient(master, output(master, "cat home/token"))) {
            List<String> ranks = admin.ask(
                            "SubmitDistributedJob",
                            job("", "echo up; sleep 300").with(3, 2))
                    .texts(2);
            Machine.eventually(
                    () -> master.berth("logs", ranks.get(1)).succeeds().stdout().equals("up\n"));
            assertThat(admin.list("RUNNING"))
                    .filteredOn(row -> ranks.contains(row.text(1)))
                    .map(row -> row.text(5))
                    .containsExactlyInAnyOrder("node-1", "node-2");

            admin.ask("ReportResult", Wire.of(1, ranks.get(1)).with(5, "diverged"));

            assertThat(admin.await(ranks.get(1), "FAILED").text(6)).isEqualTo("diverged");
            assertThat(admin.list("FAILED"))
                    .map(row -> row.text(1))
                    .contains(ranks.get(1))
                    .doesNotContain(ranks.get(0));
            assertThat(admin.list("CANCELLED"))
                    .map(row -> row.text(1))
                    .contains(ranks.get(0))
                    .doesNotContain(ranks.get(1));
        }
    }

    @Test
    void adTooLargeForTaschsGossipArrivesWholeAndAListOfNoGpusIsNull() {
        try (TaschClient admin = new TaschClient(master, output(master, "cat home/token"))) {
            Map<String, String> ads = admin.ask("WorkerStatus", Wire.EMPTY).messages(1).stream()
                    .collect(toMap(entry -> entry.text(1), entry -> entry.text(2)));

            assertThat(ads.get("node-2")).hasSizeGreaterThan(512);
            assertThat(new JsonObject(ads.get("node-2")).getJsonArray("gpu_models"))
                    .hasSize(8)
                    .containsOnly(A100);
            assertThat(new JsonObject(ads.get("node-1")).getMap()).containsEntry("gpu_models", null);
        }
    }

    /** Runs setup where Tasch's file is and Berth has no home yet; that home then takes the place of the machine's. */
    private void adopt(Machine machine, String identity, String... options) {
        machine.write(
                ".tasch/config.yaml",
                identity + "\nmaster_addr: 127.0.0.2\nports:\n    gossip: "
                        + Iterables.getLast(Splitter.on(':').split(lab.seats(1)))
                        + "\n    grpc: 0\n    zmq: 0\n    metrics: 0\nmax_retries: 3\ncpus: 4\n");
        Run setup = machine.shell("BERTH_HOME= HOME=$PWD \"$BERTH\" setup " + String.join(" ", options)
                + " && rm -r home && mv .berth home");
        assertThat(setup.succeeds().stderr()).contains("copied Tasch's");
    }

    private String submit(String arguments) {
        return output(master, "tasch jobs submit " + arguments + " | grep 'ID:' | awk '{print $2}'");
    }

    private String stateOf(String id) {
        return output(master, "tasch jobs | grep " + id + " | awk '{print $2}'");
    }

    private void awaitState(String id, String state) {
        Machine.eventually(() -> stateOf(id).equals(state));
    }

    private static String output(Machine machine, String line) {
        return machine.shell("set -o pipefail; tasch() { \"$BERTH\" \"$@\"; }; " + line)
                .succeeds()
                .stdout()
                .strip();
    }
}
