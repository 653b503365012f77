package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Lengthy
class StorageIT extends OwnNode {
    @Test
    void damagedDatabaseIsLeftAloneAndANewOneReusesNoId() throws Exception {
        machine.configure().berth("run", "echo precious").succeeds();
        machine.berth("stop").succeeds();
        Path database = Files.writeString(machine.home.resolve("berth.db"), "not a database");

        machine.berth("run", "true").isRefused(database.toString(), "is damaged", "aside");
        assertThat(database).hasContent("not a database");

        machine.shell("mkdir aside; mv home/berth.db* aside").succeeds();
        assertThat(machine.submit("true")).isEqualTo("2");
        assertThat(machine.home.resolve("logs/0/1.0.1.out")).hasContent("precious");
    }

    @Test
    void logsExpireLeavingTheirEndAndThenHistoryDoesButNothingOfARunningJob() {
        machine.configure("keep_logs: 1s", "cpus: 2").start();
        String running = machine.submit("echo still here; " + gate("finish"));
        String ended = machine.submit("seq 10000");

        eventually(() -> machine.berth("logs", ended).succeeds().stderr().contains("expired"));
        assertThat(machine.berth("logs", ended).succeeds().stdout())
                .hasSize(2048)
                .endsWith("9999\n10000\n");

        machine.berth("stop", "--now").succeeds();
        machine.berth(Map.of("BERTH_KEEP_HISTORY", "1s"), "start", "--detach").succeeds();
        eventually(() -> machine.list("jobs", "--all").size() == 1);
        assertThat(machine.berth("logs", running).succeeds().stdout()).isEqualTo("still here\n");
        assertThat(machine.submit("true")).isEqualTo("3");
    }

    @Test
    void diskBelowItsReserveRefusesSubmissions() {
        machine.configure("min_free_disk: 1000000G").berth("submit", "true").isRefused("DISK_FULL", "min_free_disk");

        assertThat(machine.list("nodes").get(0).getString("state")).isEqualTo("BLOCKED");
    }
}
