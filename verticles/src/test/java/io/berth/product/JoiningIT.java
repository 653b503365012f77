package io.berth.product;

import static io.berth.product.Machine.eventually;
import static io.berth.product.Machine.gate;
import static io.berth.product.Machine.isAlive;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Lengthy
class JoiningIT {
    private Lab lab;

    @BeforeEach
    void makeLab(@TempDir Path directory) {
        lab = new Lab(directory, Lab.LOOPBACK, "gpus: 1", "cpus: 4");
    }

    @AfterEach
    void closeLab() {
        lab.close();
    }

    @Test
    void workerJoinsWithOneLineInAnyOrderAndEveryCommandWorksFromEitherNode() {
        Machine master = lab.found("master", 1);
        String invite = lab.invite(1, "worker");
        Machine worker = lab.join(2, invite);
        assertThat(invite.lines()).hasSize(1);

        assertThat(worker.berth("start", "--detach").succeeds().stderr())
                .contains("no leader yet", lab.seats(1) + " refuses connections");
        master.start();

        assertThat(master.berth("run", "--gpus", "1", "echo $BERTH_NODE")
                        .succeeds()
                        .stdout())
                .isEqualTo("n2\n");
        assertThat(worker.berth("logs", "1").succeeds().stdout()).isEqualTo("n2\n");
        assertThat(worker.list("nodes"))
                .extracting(
                        node -> node.getString("name") + " " + node.getString("role") + " " + node.getBoolean("leader"))
                .containsExactly("n1 master true", "n2 worker false");

        Machine twin = lab.join(3, invite);
        assertThat(twin.berth("setup", "--non-interactive", "--master-addr", lab.seats(1))
                        .succeeds()
                        .stdout())
                .contains("on " + Lab.LOOPBACK.address(3));
        twin.berth(Map.of("BERTH_NODE_NAME", "n2"), "start").isRefused("already has a node called n2");
        twin.berth(Map.of("BERTH_ROLE", "both", "BERTH_MASTER_ADDR", lab.seats(3)), "start")
                .isRefused("does not make it a master");

        lab.setup(4, "--non-interactive", "--master-addr", lab.seats(4)).succeeds();
        String foreign = twin.write("foreign", lab.invite(4, "worker")).toString();
        assertThat(lab.setup(3, "--join", foreign, "--master-addr", lab.seats(1))
                        .succeeds()
                        .stderr())
                .contains("were moved to");
        twin.berth("start").isRefused("belongs to another cluster");
    }

    @Test
    void joiningWaitsForTheJobsThatAHomeAlreadyRuns() throws Exception {
        lab.found("master", 1);
        Machine alone = lab.machine(2);
        alone.submit("echo $$ >pid; " + gate("finish"));
        String pid = alone.awaitFile("pid");
        alone.berth("stop", "--now").succeeds();
        String invite = lab.invite(1, "worker");

        lab.setup(2, "--join", alone.write("invite", invite).toString()).isRefused("still run on this machine");

        alone.open("finish");
        eventually(() -> !isAlive(pid));
        assertThat(lab.join(2, invite).home.resolve("berth.db")).doesNotExist();
    }

    @Test
    void wizardAsksAgainAfterABadAnswerAndKeepsOtherSettings() throws Exception {
        Machine machine = lab.machine(1);

        Run wizard = machine.shell("printf 'boss\\nboth\\nlab-1\\n\\n\\n\\n\\n127.0.0.1\\n\\n' | \"$BERTH\" setup")
                .succeeds();

        assertThat(wizard.stderr()).contains("expected one of master, worker, both", "Gossip port [7946]");
        assertThat(wizard.stdout()).contains("4 CPUs", "1 GPU");
        assertThat(machine.home.resolve("config.yaml"))
                .hasContent(
                        "gpus: 1\ncpus: 4\nrole: both\nnode_name: lab-1\nmaster_addr: 127.0.0.1\nbind_addr: 127.0.0.1");
        machine.berth("setup", "--non-interactive", "--master-addr", "a,b").isRefused("1, 3 or 5 masters");
        machine.berth("setup").isRefused("--non-interactive");
    }
}
