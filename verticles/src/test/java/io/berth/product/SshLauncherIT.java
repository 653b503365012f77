package io.berth.product;

import static io.berth.product.StandInPilot.TICKET;
import static io.berth.product.StandInPilot.awaitState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.batch.BatchException;
import io.berth.batch.BatchState;
import io.berth.batch.PilotLauncher;
import io.berth.batch.PilotLauncher.Handle;
import io.berth.batch.PilotLauncher.Sighting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The SSH launcher against a real sshd. */
@NeedsServers
class SshLauncherIT {
    private static SshServer sshd;

    @TempDir
    Path directory;

    @BeforeAll
    static void startSshd() throws IOException {
        sshd = new SshServer();
    }

    @AfterAll
    static void stopSshd() throws IOException {
        sshd.close();
    }

    @Test
    void eachHostThatAnswersGetsTheJarAndOnePilot() throws Exception {
        String fields = "hosts: [dead, alpha, beta], prologue: [export SITE=loaded]";
        PilotLauncher launcher = launcher(fields);
        Files.writeString(sshd.homeOn("alpha").resolve(".bashrc"), "printf 'Welcome to alpha'\n");
        Path onAlpha = Files.createDirectories(sshd.homeOn("alpha").resolve(".berth-pilots/test"));
        Path oldJar = Files.createFile(onAlpha.resolve("berth-0123.jar"));

        Handle first = new Handle("a", launcher.start("a", TICKET, List.of()));
        assertThat(new StandInPilot(directory).awaitStart()).isEqualTo("the-jar pilot --ticket 600 700 loaded");
        assertThat(oldJar).doesNotExist();

        PilotLauncher restarted = launcher(fields);
        Handle cutShort = new Handle("a", "");
        Handle second = new Handle("b", restarted.start("b", TICKET, List.of(cutShort)));
        assertThat(first.batchId()).matches("alpha:\\d+");
        assertThat(second.batchId()).matches("beta:\\d+");
        assertThatThrownBy(() -> restarted.start("c", TICKET, List.of(first, second)))
                .hasMessageContainingAll("dead: ", "Connection refused");
        assertThat(restarted.look(List.of(cutShort, new Handle("c", ""), new Handle("d", "dead:1"))))
                .isEqualTo(Map.of(
                        "a",
                        new Sighting(first.batchId(), BatchState.RUNNING),
                        "c",
                        new Sighting("", BatchState.ENDED),
                        "d",
                        new Sighting("dead:1", BatchState.UNKNOWN)));

        for (Handle pilot : List.of(cutShort, second)) {
            restarted.cancel(pilot);
            awaitState(restarted, pilot, BatchState.ENDED);
            assertThat(restarted.bury(pilot)).isEqualTo("heard TERM");
        }
        assertThat(onAlpha.toFile().list()).singleElement().asString().endsWith(".jar");
    }

    @Test
    void hostWherePilotsCannotRunSaysWhyAndKeepsNoTicket() throws Exception {
        Path shared = directory.resolve("it's $shared");
        PilotLauncher launcher =
                launcher("hosts: [beta], directory: \"" + shared + "\", prologue: ['echo no such module; exit 1']");

        // On a slow machine it outlives the start.
        String said;
        try {
            Handle pilot = new Handle("a", launcher.start("a", TICKET, List.of()));
            awaitState(launcher, pilot, BatchState.ENDED);
            said = launcher.bury(pilot);
        } catch (BatchException e) {
            said = e.getMessage();
        }

        assertThat(said).endsWith("no such module");
        assertThat(shared.resolve("test").toFile().list())
                .singleElement()
                .asString()
                .endsWith(".jar");
    }

    @Test
    void processThatTookOverAPilotsPidIsLeftAlone() throws Exception {
        PilotLauncher launcher = launcher("hosts: [beta], directory: " + directory);
        Process stranger = new ProcessBuilder("cat").start();
        try {
            Files.writeString(
                    Files.createDirectories(directory.resolve("test/a")).resolve("pid"), stranger.pid() + "\n");
            Handle pilot = new Handle("a", "beta:" + stranger.pid());

            launcher.cancel(pilot);

            assertThat(launcher.look(List.of(pilot)).get("a").state()).isEqualTo(BatchState.ENDED);
            assertThat(stranger.isAlive()).isTrue();
        } finally {
            stranger.destroy();
        }
    }

    private PilotLauncher launcher(String fields) throws IOException {
        return new StandInPilot(directory).launcher("kind: ssh, " + sshd.poolOptions() + ", " + fields, Map.of());
    }
}
