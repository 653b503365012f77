package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A GPU worker whose four cores also belong to a real Slurm, reached directly and through its Torque wrappers. */
@NeedsServers
class ShadowIT {
    private static SlurmCluster slurm;

    private Machine machine;

    @BeforeAll
    static void startSlurm() throws IOException {
        slurm = new SlurmCluster(4, 0);
    }

    @AfterAll
    static void stopSlurm() throws IOException {
        slurm.close();
    }

    @BeforeEach
    void makeHome(@TempDir Path directory) {
        machine = slurm.loginNode(directory);
    }

    @AfterEach
    void stopNode() {
        machine.close();
        slurm.cancelAll();
    }

    @ParameterizedTest
    @ValueSource(strings = {"slurm", "torque"})
    void coresAreHeldExactlyWhileAJobRunsAndACrashLeaksNone(String kind) throws IOException {
        String outsider = slurm.occupy(2);
        start("kind: " + kind + ", queue: main");
        String first = machine.submit(
                "--cpus",
                "3",
                "--gpus",
                "1",
                "--walltime",
                "1h",
                "echo $(squeue -h -o '%T %C %l') >at-start; " + gate("first"));
        assertThat(machine.job(first).getString("reason")).contains("batch system");
        assertThat(placeholders()).isEmpty();

        slurm.run("scancel", outsider);
        assertThat(machine.awaitFile("at-start")).isEqualTo("RUNNING 3 1:05:00");
        String second = machine.submit("--cpus", "0.5", "echo $$ >pid; " + gate("second"));
        String pid = machine.awaitFile("pid");
        assertThat(placeholders()).extracting(SlurmCluster.Job::cpus).containsExactlyInAnyOrder(3, 1);
        SlurmCluster.Job kept = placeholderOf(first).orElseThrow();

        machine.killDaemon();
        machine.open("second");
        eventually(() -> !Machine.isAlive(pid));
        machine.start();
        eventually(() -> placeholderOf(second).isEmpty());
        assertThat(placeholders()).containsExactly(kept);

        machine.open("first");
        assertThat(machine.awaitEnd(first).getString("state")).isEqualTo("COMPLETED");
        eventually(() -> slurm.jobs().isEmpty());
    }

    @Test
    void placeholderThatDoesNotStartGivesTheGpuBackAtNoCostInRetries() {
        start("kind: slurm, timeout: 2s");
        slurm.run("scontrol", "update", "PartitionName=main", "State=DOWN");
        String stuck = machine.submit("--gpus", "1", "--retries", "0", "true");

        try {
            machine.berth("run", "--gpus", "1", "--cpus", "0", "true").succeeds();
            eventually(() -> machine.job(stuck)
                    .getString("reason")
                    .contains("its placeholder for 1 core did not start in slurm within 2s"));
        } finally {
            slurm.run("scontrol", "update", "PartitionName=main", "State=UP");
        }

        assertThat(machine.awaitEnd(stuck).getString("state")).isEqualTo("COMPLETED");
        eventually(() -> slurm.jobs().isEmpty());
    }

    @Test
    void placeholderIsItsSubmittersAndGoesWhenTheNodeKillsItsJobs() {
        start("kind: torque");
        String token =
                machine.berth("token", "create", "daemon").succeeds().stdout().strip();

        String id = machine.berth(Map.of("BERTH_TOKEN", token), "submit", "--cwd", "/", "sleep", "600")
                .succeeds()
                .stdout()
                .strip();

        eventually(() ->
                placeholderOf(id).filter(job -> job.state().equals("RUNNING")).isPresent());
        assertThat(placeholderOf(id).orElseThrow().user()).isEqualTo("daemon");
        machine.berth("stop", "--now", "--kill").succeeds();
        eventually(() -> slurm.jobs().isEmpty());
    }

    private void start(String shadow) {
        machine.configure("cpus: 4", "gpus: 1", "shadow: {node: " + SlurmCluster.NODE + ", " + shadow + "}")
                .start();
    }

    private static List<SlurmCluster.Job> placeholders() {
        return slurm.jobs().stream()
                .filter(job -> job.name().startsWith("berth-shadow-"))
                .toList();
    }

    private static Optional<SlurmCluster.Job> placeholderOf(String id) {
        return placeholders().stream()
                .filter(job -> job.name().startsWith("berth-shadow-" + id + "."))
                .findFirst();
    }
}
