package io.berth.product;

import static io.berth.product.Machine.gate;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "changing accounts needs root: run scripts/test --all")
class AccountsIT extends OwnNode {
    @Test
    void jobRunsAsItsSubmitterAndKeepsItsGpuAndLogsThroughACrash() throws IOException {
        machine.configure("gpus: 1");
        machine.shell("chmod 711 . && chmod 700 home && install -d -o daemon daemons && install -m 644 "
                        + Machine.CHECKOUT + "/target/berth/berth.jar .")
                .succeeds();
        machine.start();
        String id = asDaemon("submit --retries 0 --gpus 1 'id -un; echo $$ >daemons/pid; " + gate("end")
                        + "; echo bye >&2; exit 3'")
                .succeeds()
                .stdout()
                .strip();
        String pid = machine.awaitFile("daemons/pid");

        machine.killDaemon();
        machine.start();

        String roots = machine.submit("--gpus", "1", "id -un");
        assertThat(machine.job(roots).getString("state")).isEqualTo("QUEUED");
        assertThat(Machine.isAlive(pid)).isTrue();
        Run follower = asDaemon("logs -f " + id);
        Machine.eventually(() -> follower.stdout().equals("daemon\n"));
        machine.open("end");
        assertThat(machine.awaitEnd(id).getInteger("exit_code")).isEqualTo(3);
        assertThat(follower.succeeds().stderr()).isEqualTo("bye\n");
        assertThat(machine.berth("logs", "-f", roots).succeeds().stdout()).isEqualTo("root\n");

        String last = asDaemon("run 'echo $BERTH_JOB_ID'").succeeds().stdout().strip();
        machine.shell("$BERTH stop && rm home/berth.db*").succeeds();
        machine.start();
        assertThat(Long.parseLong(machine.submit("true"))).isGreaterThan(Long.parseLong(last));
    }

    /** From a copy of the jar, since other accounts may not be able to read the checkout. */
    private Run asDaemon(String arguments) {
        return machine.shell("setpriv --reuid daemon --regid daemon --clear-groups " + System.getProperty("java.home")
                + "/bin/java -XX:TieredStopAtLevel=1 -XX:-UsePerfData -jar berth.jar " + arguments);
    }
}
