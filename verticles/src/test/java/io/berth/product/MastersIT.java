package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.vertx.core.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MastersIT {
    private Lab lab;

    @BeforeEach
    void makeLab(@TempDir Path directory) {
        lab = new Lab(
                directory,
                Lab.LOOPBACK,
                "cpus: 2",
                "on_job_end: {command: 'echo $BERTH_JOB_ID >>" + directory + "/told'}");
    }

    @AfterEach
    void closeLab() {
        lab.close();
    }

    @Test
    void oneMasterGrowsToThreeOutlivesAnyOfThemAndTakesABlankOneBack() throws Exception {
        Machine first = lab.found("both", 1);
        first.berth("run", "echo from before").succeeds();
        first.berth("stop").succeeds();

        lab.found("both", 1, 2, 3);
        String invite = lab.invite(1, "both");
        lab.join(2, invite);
        lab.join(3, invite);
        lab.start(3, 2, 1);
        int leader = lab.awaitReady(1, 1, 2, 3);
        assertThat(lab.machine(3).berth("logs", "1").succeeds().stdout()).isEqualTo("from before\n");

        int host = leader % 3 + 1;
        int third = host % 3 + 1;
        Machine survivor = lab.machine(host);
        Run follower = survivor.berth(
                "run",
                "--require",
                "ad.name == '" + Lab.name(host) + "'",
                "echo one; " + gate("failover") + "; echo two; exit 5");
        eventually(() -> !follower.stdout().isEmpty());
        RpcClient watcher = WebClient.ownerOf(survivor).connect();
        int watch = watcher.begin("Watch", JsonObject.of());
        eventually(() -> watcher.statesIn(watch).containsKey("2"));
        lab.machine(leader).killDaemon();
        String afterwards = survivor.submit("--hold", "true");
        survivor.open("failover");
        eventually(() -> watcher.statesIn(watch).equals(Map.of("2", "FAILED", afterwards, "QUEUED")));
        watcher.close();
        assertThat(follower.exits(5).stdout()).isEqualTo("one\ntwo\n");

        eventually(() -> Files.readAllLines(lab.directory.resolve("told")).contains("2"));

        MoreFiles.deleteRecursively(lab.machine(leader).home, RecursiveDeleteOption.ALLOW_INSECURE);
        lab.join(leader, lab.invite(host, "both")).start();
        lab.awaitReady(host, 1, 2, 3);
        lab.machine(third).killDaemon();
        lab.awaitReady(leader, leader, host);
        assertThat(lab.machine(leader).submit("--hold", "true")).isEqualTo("4");
        assertThat(lab.machine(leader).list("jobs", "--all"))
                .extracting(job -> job.getString("state"))
                .containsExactly("COMPLETED", "FAILED", "QUEUED", "QUEUED");

        assertThat(Files.readAllLines(lab.directory.resolve("told")))
                .as("only the leader tells the hooks")
                .containsExactly("1", "2");

        survivor.killDaemon();
        lab.machine(leader)
                .berth("jobs", "release", afterwards)
                .isRefused("can reach 1 of the 3 masters", lab.seats(host));
    }
}
