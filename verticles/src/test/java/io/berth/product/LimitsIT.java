package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory limits and consumption as a user meets them, on a node with cgroups and on one without. */
@Lengthy
class LimitsIT {
    private static final String HOG = "dd if=/dev/zero bs=200M count=1 iflag=fullblock | sleep 600";
    private static final String REASON = "killed: used more than its 64 MiB";

    @TempDir
    Path directory;

    @ParameterizedTest(name = "cgroups: {0}")
    @ValueSource(booleans = {true, false})
    void onlyTheJobThatPassesItsMemoryIsKilledAlsoWhileTheDaemonIsAway(boolean cgroups) throws IOException {
        try (Machine machine = Machine.started(directory, "cpus: 4", "memory: 1G", "gpus: 0", "cgroups: " + cgroups)) {
            eventually(() -> !memoryEnforcement(machine).isEmpty());
            assumeFalse(cgroups && memoryEnforcement(machine).equals("watch"), "no memory cgroup can be written here");
            assertThat(memoryEnforcement(machine)).matches(cgroups ? "cgroup[12]" : "watch");
            String unlimited = machine.submit("cat /proc/self/cgroup >cgroups; " + HOG);
            String required = new JsonObject(machine.berth("jobs", "submit", "--json", "ad.total_memory_mb >= 64", HOG)
                            .succeeds()
                            .stdout())
                    .getString("id");
            String greedy =
                    machine.submit("--memory", "64M", "--retries", "0", "echo $$ >pid; " + gate("grow") + "; " + HOG);
            String pid = machine.awaitFile("pid");

            machine.killDaemon();
            machine.open("grow");
            eventually(() -> !Machine.isAlive(pid));
            machine.start();

            JsonObject killed = machine.awaitEnd(greedy);
            assertThat(killed.getString("state")).isEqualTo("FAILED");
            assertThat(killed.getString("reason")).isEqualTo(REASON);
            assertThat(killed.getBoolean("out_of_memory")).isTrue();
            assertThat(killed.getJsonObject("used").getInteger("peak_memory_mb"))
                    .isBetween(56, 220);
            assertThat(killed.getJsonObject("used").getDouble("cpu_seconds")).isPositive();
            assertThat(Machine.objects(killed.getJsonArray("attempts")).get(0).getJsonObject("used"))
                    .isEqualTo(killed.getJsonObject("used"));
            assertThat(machine.berth("status", greedy).succeeds().stdout())
                    .containsPattern("Used: +[0-9.]+s of CPU time, [0-9]+ MiB of memory at the peak");

            assertThat(machine.awaitFile("cgroups").contains("-plain-")).isEqualTo(cgroups);
            JsonObject running = machine.job(unlimited);
            assertThat(running.getString("state")).isEqualTo("RUNNING");
            assertThat(running.getJsonObject("used").getMap()).containsEntry("peak_memory_mb", null);

            assertThat(machine.job(required).getMap())
                    .containsEntry("state", "RUNNING")
                    .containsEntry("memory_mb", 64);

            Run here = machine.berth("run", "--here", "--memory", "64M", HOG);
            assertThat(here.exitCode()).isNotZero();
            assertThat(here.stderr()).contains(REASON);
        }
    }

    private static String memoryEnforcement(Machine machine) {
        return machine.list("nodes").get(0).getJsonObject("enforcement").getString("memory");
    }
}
