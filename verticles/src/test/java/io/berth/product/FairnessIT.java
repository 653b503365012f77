package io.berth.product;

import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@Lengthy
class FairnessIT extends OwnNode {
    @Test
    void secondUserGetsTheNextGpuAndUsageSurvivesARestart() throws Exception {
        machine.configure("gpus: 1", "cpus: 4").start();
        String many =
                machine.submit("-u", "ada", "--gpus", "1", "--array", "1-100", "echo ada >>order; " + gate("first"));
        String one = machine.submit("-u", "bob", "--gpus", "1", "echo bob >>order");
        assertThat(machine.why(one).getInteger("queue_position")).isEqualTo(1);

        machine.open("first");
        machine.berth("wait", many, one).succeeds();

        assertThat(Files.readAllLines(machine.directory.resolve("order")))
                .hasSize(101)
                .startsWith("ada", "bob");
        double hours = machine.list("usage").get(0).getDouble("gpu_hours");
        machine.killDaemon();
        machine.start();
        assertThat(machine.list("usage").get(0).getDouble("gpu_hours"))
                .isPositive()
                .isEqualTo(hours);
    }

    @Test
    void cappedUserBlocksNobodyAndTheAdminsBoundsHold() {
        machine.configure("gpus: 4", "cpus: 16", "user_gpus: {default: 4, override: {guest: 2}}", "max_walltime: 1h")
                .start();
        String capped = machine.submit("-u", "guest", "--gpus", "1", "--array", "1-5", gate("cap"));

        machine.berth("run", "--gpus", "2", "true").succeeds();

        assertThat(machine.runningTasks(capped)).isEqualTo(2);
        assertThat(machine.why(capped).getString("reason"))
                .isEqualTo("waiting for guest's other jobs: 2 GPUs held, and user_gpus allows 2");
        machine.berth("jobs", "update", capped, "--walltime", "2h").isRefused("FORBIDDEN", "max_walltime, which is 1h");
    }

    @Test
    void backfillNeverDelaysTheFirstBlockedJob() {
        machine.configure("gpus: 2", "cpus: 16").start();
        String holder = machine.submit("--gpus", "1", "-w", "1h", gate("wide"));
        String wide = machine.submit("--gpus", "2", "touch wide-ran");
        String endless = machine.submit("--gpus", "1", "--retries", "0", "test -e wide-ran");

        machine.berth("run", "--gpus", "1", "-w", "10m", "true").succeeds();

        assertThat(machine.job(endless).getString("reason")).startsWith("waiting behind job " + wide);
        assertThat(machine.why(wide).getInstant("estimated_start"))
                .isEqualTo(machine.job(holder).getInstant("start_time").plus(Duration.ofHours(1)));
        machine.open("wide");
        machine.berth("wait", wide, endless).succeeds();
    }
}
