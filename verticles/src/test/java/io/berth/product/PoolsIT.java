package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static io.berth.product.Machine.objects;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One queue over a small login node, a real Slurm and a GPU machine of its own. */
@NeedsServers
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PoolsIT {
    private SlurmCluster slurm;
    private Lab lab;
    private Machine login;

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
        slurm = new SlurmCluster(8, 0);
        lab = new Lab(
                directory,
                new Lab.Network() {
                    @Override
                    public String address(int number) {
                        return Lab.LOOPBACK.address(number);
                    }

                    @Override
                    public List<String> wrapper(int number) {
                        return slurm.wrapper();
                    }
                },
                "cpus: 2",
                "kill_grace: 1s",
                "pools: [{name: hpc, kind: slurm, node: n1, max_workers: 2, cpus: 4, idle_timeout: 3s}]");
        login = lab.found("both", 1);
        lab.join(2, lab.invite(1, "worker"));
        List.of(
                        login.berth(Map.of("BERTH_GPUS", "0"), "start", "--detach"),
                        lab.machine(2).berth(Map.of("BERTH_GPUS", "2"), "start", "--detach"))
                .forEach(Run::succeeds);
        lab.awaitReady(1, 1, 2);
    }

    @AfterEach
    void pilotsLeaveWhenIdle() {
        eventually(() -> slurm.jobs().isEmpty());
        eventually(() -> pilots().isEmpty());
        assertThat(lab.nodes(1)).containsOnlyKeys("n1", "n2");
    }

    @AfterAll
    void stop() throws IOException {
        try {
            lab.close();
        } finally {
            slurm.close();
        }
    }

    @Test
    void eachJobGoesWhereItFitsAndScancelOfABusyPilotLosesNone() throws Exception {
        String light = login.submit("true");
        String gpu = login.submit("--gpus", "2", "true");
        login.berth("wait", light, gpu).succeeds();
        assertThat(List.of(login.job(light), login.job(gpu)))
                .map(job -> job.getString("node"))
                .containsExactly("n1", "n2");
        assertThat(slurm.jobs()).isEmpty();

        String heavy = login.submit(
                "--cpus",
                "4",
                "--retries",
                "1",
                "echo attempt $BERTH_ATTEMPT; echo $$ >pid$BERTH_ATTEMPT; " + gate("done"));
        String first = login.awaitFile("pid1");
        JsonObject pilot = pilots().get(0);
        assertThat(slurm.jobs())
                .singleElement()
                .returns(pilot.getString("batch_id"), SlurmCluster.Job::id)
                .returns(4, SlurmCluster.Job::cpus);
        assertThat(lab.nodes(2).get(pilot.getString("name")).getJsonObject("ad").getMap())
                .containsEntry("pool", "hpc")
                .containsEntry("cpu_cores", 4);

        // Twice, which is more than its one retry would cover.
        slurm.run("scancel", pilot.getString("batch_id"));
        login.awaitFile("pid2");
        assertThat(isAlive(first)).isFalse();
        slurm.run(
                "scancel",
                slurm.jobs().stream()
                        .filter(job -> job.state().equals("RUNNING"))
                        .findFirst()
                        .orElseThrow()
                        .id());
        login.awaitFile("pid3");
        login.open("done");
        login.berth("wait", heavy).succeeds();
        assertThat(login.berth("logs", heavy, "--attempt", "1").succeeds().stdout())
                .isEqualTo("attempt 1\n");
    }

    @Test
    void killedNodeFindsItsRunningAndItsWaitingPilotAgain() throws Exception {
        String outsider = slurm.occupy(4);
        String job = login.submit("--cpus", "4", "--array", "0-1", "echo $$ >task$BERTH_TASK_INDEX; " + gate("both"));
        String pid = login.awaitFile("task0");
        eventually(() -> login.why(job).getString("reason").contains("is waiting in slurm"));
        List<SlurmCluster.Job> before = slurm.jobs();

        login.killDaemon();
        login.berth(Map.of("BERTH_GPUS", "0"), "start", "--detach").succeeds();
        lab.awaitReady(1, 1, 2);
        assertThat(pilots()).map(pilot -> pilot.getString("stage")).containsExactly("JOINED", "WAITING");
        assertThat(slurm.jobs()).isEqualTo(before);

        slurm.run("scancel", outsider);
        login.awaitFile("task1");
        assertThat(isAlive(pid)).isTrue();
        login.open("both");
        login.berth("wait", job).succeeds();
        assertThat(login.job(job + ".0").getJsonArray("attempts")).hasSize(1);
    }

    private List<JsonObject> pilots() {
        return objects(login.list("pools").get(0).getJsonArray("pilots"));
    }
}
