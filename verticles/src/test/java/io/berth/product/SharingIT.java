package io.berth.product;

import static io.berth.product.Machine.NAME;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Lengthy
class SharingIT extends OwnNode {
    @Test
    void sharesFillACardAndAWholeCardJobNeverOverlapsThem() throws Exception {
        machine.configure("gpus: [{vendor: nvidia, model: RTX 4090, memory: 24G}]", "cpus: 16")
                .start();

        String byMemory = machine.submit("--gpu-memory", "8G", "--array", "1-5", gate("memory"));
        assertThat(machine.runningTasks(byMemory)).isEqualTo(3);
        machine.open("memory");
        machine.berth("wait", byMemory).succeeds();

        String quarters = machine.submit(
                "--gpus",
                "4090:0.25",
                "--array",
                "1-5",
                "echo $BERTH_GPU_FRACTION >>fractions; touch held-{index}; " + gate("quarters") + "; rm held-{index}");
        String whole = machine.submit("--gpus", "1", "--retries", "0", "! ls held-*");
        assertThat(machine.runningTasks(quarters)).isEqualTo(4);
        assertThat(machine.job(whole).getString("reason")).isEqualTo("waiting for 1 GPU (0 of 1 free) on " + NAME);
        machine.open("quarters");
        machine.berth("wait", quarters, whole).succeeds();
        assertThat(Files.readAllLines(machine.directory.resolve("fractions")))
                .hasSize(5)
                .containsOnly("0.25");
    }

    @Test
    void slotsDifferByCardAndReleaseEmptiesOne() {
        machine.configure("gpus: 3", "gpu_slots: [2, 1, 3]", "cpus: 16").start();

        String id = machine.submit("--gpu-slot", "--array", "0-6", gate("slots"));

        assertThat(machine.list("gpus"))
                .extracting(gpu -> gpu.getJsonArray("holders").size())
                .containsExactly(2, 1, 3);
        assertThat(machine.why(id).getString("reason")).isEqualTo("waiting for a GPU slot (0 of 6 free) on " + NAME);
        machine.berth("gpus", "release", "2").succeeds();
        machine.open("slots");
        assertThat(machine.awaitEnd(id).getJsonObject("tasks").getMap())
                .containsAllEntriesOf(Map.of("cancelled", 3, "completed", 4));
    }

    @Test
    void onlyAllowedCardsAreUsedAndForcedOnesAreWaitedFor() {
        machine.configure("gpus: 4", "gpu_allow: [2, 3]", "cpus: 16").start();
        String show = "echo {gpus}:$CUDA_VISIBLE_DEVICES";
        assertThat(machine.berth("run", "--prefer-gpus", "3", show).succeeds().stdout())
                .isEqualTo("1:3\n");
        assertThat(machine.berth("run", "--force-gpus", "[2,3]", show)
                        .succeeds()
                        .stdout())
                .isEqualTo("2:2,3\n");

        String three = machine.submit("--gpus", "1", "--array", "0-2", show + "; " + gate("allow"));
        String exclusive = machine.submit("--exclusive", "--prefer", "ad.name == 'elsewhere'", "true");

        assertThat(machine.runningTasks(three)).isEqualTo(2);
        assertThat(machine.job(exclusive).getString("reason")).contains("the whole node (2 tasks running)");
        assertThat(machine.berth("submit", "--dry-run", "--force-gpus", "0", "true")
                        .succeeds()
                        .stdout())
                .contains("can never fit", "the GPUs on offer are 2, 3");
        machine.open("allow");
        machine.berth("wait", three, exclusive).succeeds();
        assertThat(machine.berth("logs", three).succeeds().stdout().lines())
                .hasSize(3)
                .containsOnly("1:2", "1:3");
    }

    @Test
    void hereRunsAsTheCallersChildAndGivesItsGpuBackHoweverItEnds() throws Exception {
        machine.configure("gpus: 1", "cpus: 4", "kill_grace: 1s").start();
        assertThat(machine.shell(
                                "echo typed | \"$BERTH\" run --gpus 1 --here 'read x; echo $x $CUDA_VISIBLE_DEVICES; exit 4'")
                        .exits(4)
                        .stdout())
                .isEqualTo("typed 0\n");
        assertThat(machine.awaitEnd("1").getInteger("exit_code")).isEqualTo(4);

        Run here = machine.berth("run", "--gpus", "1", "--here", "echo $$ >child; " + gate("never"));
        String child = machine.awaitFile("child");
        String heir = machine.submit("--gpus", "1", "true");
        assertThat(machine.job(heir).getString("state")).isEqualTo("QUEUED");
        here.process().destroyForcibly();

        machine.berth("wait", heir).succeeds();
        assertThat(isAlive(child)).isFalse();
    }
}
