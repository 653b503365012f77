package io.berth.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.config.HostPort;
import io.berth.config.Role;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InviteTest {
    private static final List<HostPort> MASTERS =
            List.of(new HostPort("gpu-1", 7946), new HostPort("10.0.0.2", 1), new HostPort("fd00::3", 7946));

    @TempDir
    Path directory;

    private NodeKeys keys;

    @BeforeEach
    void found() {
        keys = NodeKeys.loadOrCreate(directory.resolve("first"), "first");
    }

    @Test
    void lineSurvivesEditorsAndMail() {
        String line = invite(Role.WORKER).line();
        String mailed = "Here it is:\r\n> " + line.replaceAll("(.{70})", "$1\r\n> ") + "\r\n-- \r\nAda";

        for (byte[] saved : List.of(
                ("\uFEFF" + line + "\r\n").getBytes(UTF_8),
                line.getBytes(StandardCharsets.UTF_16),
                mailed.getBytes(UTF_8))) {
            assertThat(Invite.parse(saved).line()).isEqualTo(line);
            assertThat(Invite.parse(saved).masters()).isEqualTo(MASTERS);
        }
    }

    @Test
    void damagedLineIsRefused() {
        String line = invite(Role.WORKER).line();

        for (String damaged : List.of(line.substring(0, line.length() - 20), line.replace("+worker+", "+master+"))) {
            assertThatThrownBy(() -> Invite.parse(damaged.getBytes(UTF_8)))
                    .hasMessageContaining("cut short or altered");
        }
        assertThatThrownBy(() -> Invite.parse(new byte[0])).hasMessageContaining("not an invite");
    }

    @Test
    void workersCertificateDoesNotMakeItAMaster() throws Exception {
        Path worker = directory.resolve("worker");
        invite(Role.WORKER).install(worker);
        Peer master = new Peer("bus-1", "id-1", "first", Role.BOTH, "gpu-1:7946");
        Map<String, String> stolen = new HashMap<>(Badge.of(master, keys));
        stolen.put(Badge.BUS_ID, "bus-2");

        assertThat(Files.readString(worker.resolve("ca.pem"))).doesNotContain("PRIVATE KEY");
        assertThatThrownBy(() -> NodeKeys.loadOrCreate(worker, "w")).hasMessageContaining("does not make it a master");
        assertThat(Badge.read(Badge.of(master, keys), NodeKeys.load(worker))).isEqualTo(master);
        assertThat(Badge.read(stolen, keys).role()).isEqualTo(Role.WORKER);
    }

    @Test
    void invitedMasterSharesTheAuthorityAndFoundsNothing() {
        Path second = directory.resolve("second");
        Invite invite = invite(Role.BOTH);
        invite.install(second);

        assertThat(NodeKeys.loadOrCreate(second, "second").authority()).isEqualTo(keys.authority());
        assertThat(new KeyFiles(second).isFounding()).isFalse();
        assertThat(new KeyFiles(directory.resolve("first")).isFounding()).isTrue();
        assertThat(invite.isForeignTo(second)).isFalse();
        NodeKeys.loadOrCreate(directory.resolve("other"), "other");
        assertThat(invite.isForeignTo(directory.resolve("other"))).isTrue();
    }

    private Invite invite(Role role) {
        return Invite.issue(keys, role, MASTERS, Instant.now());
    }

    @Test
    void masterThatIsGivenItsOwnWorkersInviteKeepsTheAuthoritysKey() {
        Path first = directory.resolve("first");

        assertThatThrownBy(() -> invite(Role.WORKER).install(first))
                .hasMessageContaining("Run this on the new machine");

        assertThat(NodeKeys.loadOrCreate(first, "first").certificate()).isEqualTo(keys.certificate());
    }
}
