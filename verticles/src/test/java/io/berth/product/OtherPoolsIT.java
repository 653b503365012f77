package io.berth.product;

import static io.berth.product.Machine.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

@NeedsServers
class OtherPoolsIT extends OwnNode {
    @Test
    void jobThatPrefersAnSshPoolGetsAHostThoughTheNodeIsIdle() throws Exception {
        try (SshServer ssh = new SshServer()) {
            machine.configure(
                            "gpus: 0",
                            "pools: [{name: lab, kind: ssh, hosts: [dead, alpha], idle_timeout: 2s, "
                                    + ssh.poolOptions() + "}]")
                    .start();
            Run run = machine.berth("run", "--prefer", "ad.pool == 'lab'", "echo $BERTH_NODE")
                    .succeeds();
            assertThat(run.stdout()).startsWith("lab-");

            eventually(() -> pool().getJsonArray("pilots").isEmpty());
            assertThat(machine.berth("logs", "1").succeeds().stdout()).isEqualTo(run.stdout());
        }
    }

    @Test
    void poolShowsTheWordsOfAFailingQsubAndRecovers() throws Exception {
        try (SlurmCluster slurm = new SlurmCluster(2, 0);
                Machine login = slurm.loginNode(machine.directory)) {
            Path qsub = login.write(
                    "bin/qsub",
                    "#!/bin/sh\n[ -e " + login.directory.resolve("mended")
                            + " ] && exec /usr/bin/qsub \"$@\"\necho 'qsub: Unknown queue' >&2; exit 170\n");
            assertThat(qsub.toFile().setExecutable(true)).isTrue();
            login.configure("gpus: 0", "pools: [{name: old, kind: torque, idle_timeout: 1s}]");
            login.berth(Map.of("PATH", qsub.getParent() + ":" + System.getenv("PATH")), "start", "--detach")
                    .succeeds();

            String job = login.submit("--require", "ad.pool == 'old'", "true");
            eventually(() -> pool().getString("state").equals("BACKING_OFF"));
            assertThat(login.berth("pools").succeeds().stdout()).contains("qsub: Unknown queue");
            assertThat(login.job(job).getString("reason")).startsWith("waiting for a pilot of the pool old");

            login.open("mended");
            login.berth("wait", job).succeeds();
            assertThat(pool().getString("state")).isEqualTo("ACTIVE");
        }
    }

    private JsonObject pool() {
        return machine.list("pools").get(0);
    }
}
