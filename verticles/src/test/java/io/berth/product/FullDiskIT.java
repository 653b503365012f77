package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The home is a small file system that really fills. */
@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "mounting needs root: run scripts/test --all")
class FullDiskIT {
    private Machine machine;

    @BeforeEach
    void mount(@TempDir Path directory) {
        machine = new Machine(directory);
        machine.shell("mkdir home && mount -t tmpfs -o size=48m,mode=700 tmpfs home")
                .succeeds();
    }

    @AfterEach
    void unmount() {
        try {
            machine.close();
        } finally {
            machine.shell("umount --lazy home").succeeds();
        }
    }

    @Test
    void queueWaitsOutAFullDiskAndTheJobThatHoldsItCanBeCancelled() throws IOException {
        machine.configure("cpus: 1", "min_free_disk: 4M").start();
        String hog = machine.submit(gate("never"));
        List<String> queued = List.of(machine.submit("echo 1"), machine.submit("echo 2"), machine.submit("echo 3"));

        fill();
        machine.berth("submit", "true").isRefused("DISK_FULL", machine.home.toString());
        assertThat(new Observer(machine).ready().encode()).contains("\"code\":503", "disk is full");
        machine.berth("cancel", hog).succeeds();
        assertThat(machine.awaitEnd(hog).getString("state")).isEqualTo("CANCELLED");
        eventually(() -> machine.job(queued.get(0)).getString("reason").contains("is full"));
        assertThat(machine.list("jobs", "-s", "queued")).hasSize(3);

        free();
        machine.berth("wait", queued.get(0), queued.get(1), queued.get(2)).succeeds();
        assertThat(new Observer(machine).ready().getInteger("code")).isEqualTo(200);
        machine.berth("run", "true").succeeds();
    }

    @Test
    void commitThatFailsIsRefusedAndEveryAcknowledgedJobSurvives() {
        machine.configure("cpus: 1", "min_free_disk: 0").start();
        List<String> accepted = new ArrayList<>(List.of(machine.submit(gate("finish"))));

        fill();
        String[] large = {"submit", "true", "x".repeat(120_000), "y".repeat(120_000)};
        Run submit = machine.berth(large);
        while (submit.exitCode() == 0) {
            accepted.add(submit.stdout().strip());
            assertThat(accepted).as("accepted on a full disk").hasSizeLessThan(100);
            submit = machine.berth(large);
        }
        submit.isRefused("DISK_FULL");
        assertThat(machine.list("jobs")).extracting(job -> job.getString("id")).isEqualTo(accepted);

        machine.open("finish");
        free();
        accepted.add(0, "wait");
        machine.berth(accepted.toArray(String[]::new)).succeeds();
        machine.berth("run", "true").succeeds();
    }

    private void fill() {
        assertThat(machine.shell("LC_ALL=C cat /dev/zero >home/filler").exits(1).stderr())
                .contains("No space left");
    }

    private void free() {
        machine.shell("rm home/filler").succeeds();
    }
}
