package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static io.berth.product.Machine.objects;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A master that is a worker too, and one more worker. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class WorkersIT {
    private Lab lab;
    private Machine master;
    private Machine worker;

    @BeforeAll
    void startLab(@TempDir Path directory) {
        lab = new Lab(
                directory,
                Lab.LOOPBACK,
                "gpus: 2",
                "cpus: 4",
                "node_timeout: 15s",
                "kill_grace: 1s",
                "retry_backoff: 1s");
        master = lab.found("both", 1);
        worker = lab.join(2, lab.invite(1, "worker"));
        lab.start(1, 2);
    }

    @BeforeEach
    void awaitBothNodes() {
        lab.awaitReady(1, 1, 2);
    }

    @AfterAll
    void closeLab() {
        lab.close();
    }

    @Test
    void drainedNodeTakesNothingUntilItIsResumed() {
        worker.berth("nodes", "drain", "n2", "--reason", "new fan").succeeds();
        String id = master.submit("--require", "ad.name == 'n2'", "true");

        assertThat(master.job(id).getString("reason")).contains("n2", "new fan");
        assertThat(lab.nodes(2).get("n2").getString("state")).isEqualTo("DRAINING");
        master.berth("nodes", "resume", "n2").succeeds();
        master.berth("wait", id).succeeds();
    }

    @Test
    void lostWorkersJobRunsElsewhereAndWhatWasReplacedIsKilledOnItsReturn() throws Exception {
        String id = master.submit(
                "--gpus",
                "1",
                "--prefer",
                "ad.name == 'n2'",
                "[ $BERTH_NODE = n1 ] && exit; echo $$ >replaced; " + gate("never"));
        String replaced = master.awaitFile("replaced");

        worker.killDaemon();

        JsonObject job = master.awaitEnd(id);
        assertThat(job.getString("state") + " on " + job.getString("node")).isEqualTo("COMPLETED on n1");
        assertThat(objects(job.getJsonArray("attempts")).get(0).getString("outcome"))
                .contains("worker lost");
        assertThat(lab.nodes(1).get("n2").getString("state")).isEqualTo("UNREACHABLE");
        assertThat(isAlive(replaced)).isTrue();
        worker.start();
        eventually(() -> !isAlive(replaced));
    }

    @Test
    void gangsGetTheirVariablesAndPortsThatAreFree() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.2"));
                ServerSocket takenToo = new ServerSocket(taken.getLocalPort(), 1, InetAddress.getByName("127.0.0.3"))) {
            String port = Integer.toString(takenToo.getLocalPort());
            String report = "echo $RANK $WORLD_SIZE $BERTH_NODE $MASTER_ADDR $MASTER_PORT >gang-$BERTH_JOB_ID-$RANK; "
                    + gate("gangs");
            List<String> ids = List.of(
                    master.submit("--nodes", "2", "--gpus-per-node", "1", "--master-port", port, report),
                    master.submit("--nodes", "2", "--gpus-per-node", "1", "--master-port", port, report));
            Set<String> rendezvous = new HashSet<>();
            for (String id : ids) {
                String[] zero = master.awaitFile("gang-" + id + "-0").split(" ", -1);
                String[] one = master.awaitFile("gang-" + id + "-1").split(" ", -1);
                assertThat(zero)
                        .startsWith("0", "2")
                        .endsWith(zero[2].equals("n1") ? "127.0.0.2" : "127.0.0.3", zero[4])
                        .doesNotContain(port);
                assertThat(one).startsWith("1", "2").endsWith(zero[3], zero[4]).doesNotContain(zero[2]);
                rendezvous.add(zero[3] + ":" + zero[4]);
            }
            assertThat(rendezvous).hasSize(2);
            master.open("gangs");
            master.berth("wait", ids.get(0), ids.get(1)).succeeds();
        }
    }

    @Test
    void oneRanksFailureStopsTheRestAndARetryRestartsTheGangWhole() {
        Run run = worker.berth(
                        "run",
                        "--nodes",
                        "2",
                        "--retries",
                        "1",
                        "echo try $BERTH_ATTEMPT; if [ $RANK = 0 ]; then touch up-$BERTH_ATTEMPT; " + gate("never")
                                + "; fi; until [ -e up-$BERTH_ATTEMPT ]; do sleep 0.05; done; exit 7")
                .exits(7);

        assertThat(run.stdout().lines()).containsExactlyInAnyOrder("[0] try 1", "[1] try 1", "[0] try 2", "[1] try 2");
        assertThat(master.list("jobs", "failed"))
                .singleElement()
                .satisfies(job -> assertThat(job.getString("reason")).contains("rank 1", "code 7"));
    }
}
