package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Lengthy
class CertificatesIT {
    private Lab lab;

    @BeforeEach
    void makeLab(@TempDir Path directory) {
        lab = new Lab(directory, Lab.LOOPBACK, "cpus: 4", "retry_backoff: 1s");
    }

    @AfterEach
    void closeLab() {
        lab.close();
    }

    @Test
    void noJobIsLostToARenewalARevocationOrANewAuthority() throws Exception {
        Machine master = lab.found("master", 1);
        String invite = lab.invite(1, "worker");
        Machine doomed = lab.join(2, invite);
        Machine bystander = lab.join(3, invite);
        lab.start(1, 2, 3);
        lab.awaitReady(1, 2, 3);
        String steady = bystander.submit("--require", "ad.name == 'n3'", "--retries", "0", gate("finish"));
        String moved = doomed.submit(
                "--prefer", "ad.name == 'n2'", "[ $BERTH_NODE = n3 ] || { echo $$ >pid; " + gate("never") + "; }");
        String pid = doomed.awaitFile("pid");
        String daemon = Long.toString(doomed.endpoint().pid());

        String before = Files.readString(bystander.home.resolve("keys/node.pem"));
        assertThat(master.list("nodes", "renew"))
                .extracting(node -> node.getString("name"))
                .containsExactly("n1", "n2", "n3");
        assertThat(bystander.home.resolve("keys/node.pem")).content().isNotEqualTo(before);

        master.berth("nodes", "revoke", "n1").isRefused("is a master", "--new-authority");
        master.berth("nodes", "revoke", "n9").isRefused("no node is named 'n9'");
        Run revoked = master.berth("nodes", "revoke", "n2", "--json").succeeds();
        assertThat(new JsonObject(revoked.stdout()).getInteger("interrupted_tasks"))
                .isEqualTo(1);
        JsonObject rerun = master.awaitEnd(moved);
        assertThat(rerun.getString("state") + " " + rerun.getString("node")).isEqualTo("COMPLETED n3");
        assertThat(lab.nodes(1)).containsOnlyKeys("n1", "n3");
        eventually(() -> !isAlive(pid) && !isAlive(daemon));
        eventually(() -> Files.exists(bystander.home.resolve("keys/revoked")));
        doomed.berth("start").isRefused("certificate was revoked");
        lab.join(4, invite).berth("start").isRefused("refuses this node's certificate");

        master.berth("stop", "--now").succeeds();
        bystander.berth("stop", "--now").succeeds();
        master.berth("setup", "--new-authority").succeeds();
        master.start();
        bystander.berth("start").isRefused("belongs to another cluster");
        String successors = lab.invite(1, "worker");
        lab.join(2, successors);
        lab.join(3, successors);
        lab.start(2, 3);
        lab.awaitReady(1, 2, 3);

        bystander.open("finish");
        JsonObject ended = master.awaitEnd(steady);
        assertThat(ended.getString("state")).isEqualTo("COMPLETED");
        assertThat(ended.getJsonArray("attempts")).hasSize(1);
    }
}
