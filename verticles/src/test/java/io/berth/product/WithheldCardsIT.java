package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Cards that are borrowed, unreadable or lost, as a stand-in nvidia-smi tells a real node. */
@Lengthy
class WithheldCardsIT extends OwnNode {
    private StandInNvidiaSmi smi;

    @BeforeEach
    void start() {
        smi = new StandInNvidiaSmi(machine, 4);
        machine.configure("cpus: 8", "kill_grace: 1s", "probe_timeout: 4s")
                .berth(smi.variables(), "start", "--detach")
                .succeeds();
    }

    @Test
    void outsidersKeepJobsOffTheirCardsUntilTheyLeave() throws Exception {
        smi.compute(0, ProcessHandle.current().pid(), 500);
        smi.draw(1, 1, 3000);
        smi.use(2, 9216, 0);
        awaitConditions("OUTSIDER", "FREE", "OUTSIDER", "FREE");
        String sharer = machine.submit("--gpus", "0.5", "echo $BERTH_GPU_IDS $$ >share; " + gate("end"));
        String[] share = machine.awaitFile("share").split(" ", -1);
        assertThat(share[0]).isEqualTo("1");
        String three = machine.submit("--gpus", "3", "echo $BERTH_GPU_IDS");
        assertThat(machine.job(three).getString("reason"))
                .contains(
                        "GPU 0 is used outside the queue by process "
                                + ProcessHandle.current().pid(),
                        "GPU 2 has 9 GiB in use outside the queue");

        smi.compute(1, Long.parseLong(share[1]), 12_000);
        smi.use(1, 0, 80);
        smi.idle(0);
        smi.idle(2);
        machine.berth("wait", three).succeeds();
        assertThat(machine.berth("logs", three).succeeds().stdout()).isEqualTo("0,2,3\n");
        awaitConditions("FREE", "BUSY", "FREE", "FREE");

        // Its process and memory stay in the driver's report.
        machine.open("end");
        machine.berth("run", "--gpus", "4", "true").succeeds();
        assertThat(machine.job(sharer).getJsonObject("used").getInteger("mean_gpu_percent"))
                .isBetween(1, 80);
    }

    @Test
    void hungToolSparesRunningJobsAndALostCardEndsOnlyItsOwn() throws Exception {
        String neighbour = machine.submit("--force-gpus", "2", "echo $$ >neighbour; " + gate("end"));
        String victim = machine.submit("--force-gpus", "1", "--retries", "0", gate("end"));
        String pid = machine.awaitFile("neighbour");

        smi.hang();
        awaitConditions("SICK", "SICK", "SICK", "SICK");
        String waiting = machine.submit("--gpus", "2", "echo $BERTH_GPU_IDS");
        assertThat(machine.job(waiting).getString("reason")).contains("nvidia-smi has not answered");
        assertThat(machine.job(victim).getString("state")).isEqualTo("RUNNING");
        assertThat(smi.runs().stream().filter(Machine::isAlive)).hasSizeLessThan(2);
        machine.berth("run", "true").succeeds();

        smi.remove(1);
        smi.answerAfter(0);
        assertThat(machine.awaitEnd(victim).getString("reason"))
                .isEqualTo("was stopped on test-node because GPU 1 has disappeared");
        machine.berth("wait", waiting).succeeds();
        assertThat(machine.berth("logs", waiting).succeeds().stdout()).isEqualTo("0,3\n");
        assertThat(isAlive(pid)).isTrue();

        smi.repair(1);
        awaitConditions("FREE", "FREE", "BUSY", "FREE");
        machine.open("end");
        machine.berth("wait", neighbour).succeeds();
    }

    private void awaitConditions(String... expected) {
        eventually(() -> machine.list("gpus").stream()
                .map(gpu -> gpu.getString("condition"))
                .toList()
                .equals(List.of(expected)));
    }
}
