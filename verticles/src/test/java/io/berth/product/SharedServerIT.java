package io.berth.product;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(
        named = "berth.test.all",
        matches = "true",
        disabledReason = "changing accounts and making namespaces need root: run scripts/test --all")
class SharedServerIT extends OwnNode {
    @Test
    void oneUnixUserCanNeitherReadNorCancelAnothersJob() {
        machine.configure();
        // Other accounts may not be able to read the checkout.
        machine.shell("chmod 711 . && chmod 700 home && install -m 644 " + Machine.CHECKOUT
                        + "/target/berth/berth.jar .")
                .succeeds();
        machine.start();

        String id = as("daemon", "submit --hold true").succeeds().stdout().strip();

        assertThat(machine.job(id).getString("owner")).isEqualTo("daemon");
        as("nobody", "logs " + id).isRefused("FORBIDDEN", "belongs to daemon");
        as("nobody", "cancel " + id).isRefused("FORBIDDEN", "belongs to daemon");
        as("nobody", "run --here true").isRefused("FORBIDDEN");
        as("nobody", "token create nobody").succeeds();
        as("daemon", "cancel " + id).succeeds();

        // What the crash leaves behind must not pass for a node.
        machine.killDaemon();
        as("daemon", "submit true").isRefused("root runs no node there");
        machine.start();
        assertThat(as("daemon", "status " + id).succeeds().stdout()).contains("CANCELLED");
    }

    @Test
    void userWithNoSetUpRunsAJobAsThemselvesOnRootsNode() {
        machine.configure();
        machine.write("inside.sh", """
        chmod 711 .
        install -m 644 "$1/target/berth/berth.jar" .
        mount -t tmpfs -o mode=700 tmpfs /root
        mount -t tmpfs -o mode=755 tmpfs /var/run
        install -d -m 700 /root/.berth
        cp home/config.yaml /root/.berth
        unset BERTH_HOME
        berth=("$2/bin/java" -XX:TieredStopAtLevel=1 -XX:-UsePerfData -jar berth.jar)
        HOME=/root "${berth[@]}" start >&2 &
        trap 'HOME=/root "${berth[@]}" stop --now --kill || kill $!' EXIT
        until [ -e /root/.berth/endpoint ]; do kill -0 $!; sleep 0.1; done
        HOME=/nonexistent setpriv --reuid daemon --regid daemon --clear-groups "${berth[@]}" run id -un
        """);

        Run run = machine.shell(
                "unshare --mount bash -e inside.sh " + Machine.CHECKOUT + " " + System.getProperty("java.home"));

        assertThat(run.succeeds().stdout()).isEqualTo("daemon\n");
    }

    @Test
    void nodeOnEveryAddressSpeaksTlsThereAndPlaintextOnLoopbackAlone() {
        machine.configure("bind_addr: 0.0.0.0", "advertise_addr: 192.0.2.1");
        machine.write("inside.sh", """
                ip link set lo up
                ip address add 192.0.2.1/24 dev lo
                $BERTH start --detach
                trap '$BERTH stop --now --kill' EXIT
                $BERTH token create ada | BERTH_HOME=laptop $BERTH login "192.0.2.1:$(sed -n s/^grpc_port=//p home/endpoint)"
                BERTH_HOME=laptop $BERTH nodes
                ss -Hltn "sport = $(sed -n s/^loopback_port=//p home/endpoint)"
                """);

        assertThat(machine.shell("unshare --net bash -e inside.sh").succeeds().stdout())
                .contains(Machine.NAME)
                .containsPattern("LISTEN.*127\\.0\\.0\\.1");
    }

    /** Java's own idea of the user's name is a lie here, since it must not matter. */
    private Run as(String account, String arguments) {
        return machine.shell("setpriv --reuid " + account + " --regid $(id -g " + account + ") --clear-groups "
                + System.getProperty("java.home") + "/bin/java -XX:TieredStopAtLevel=1 -XX:-UsePerfData"
                + " -Duser.name=root -jar berth.jar " + arguments);
    }
}
