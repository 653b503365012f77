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
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Slurm and Torque launchers against a real Slurm, the second through its Torque wrappers. */
@NeedsServers
class SlurmLauncherIT {
    private static SlurmCluster slurm;

    @TempDir
    Path directory;

    @BeforeAll
    static void startSlurm() throws IOException {
        slurm = new SlurmCluster(4, 1);
    }

    @AfterAll
    static void stopSlurm() throws IOException {
        slurm.close();
    }

    @AfterEach
    void emptyTheQueue() {
        slurm.cancelAll();
    }

    @ParameterizedTest
    @ValueSource(strings = {"slurm", "torque"})
    void pilotGetsWhatThePoolDeclaresAndIsFollowedToItsEnd(String kind) throws Exception {
        PilotLauncher launcher = launcher(
                kind,
                "cpus: 3, memory: 100M, gpus: 1, walltime: 26h, queue: main, account: physics,"
                        + " prologue: [export SITE=loaded, cd /, echo from the prologue], directives: ["
                        + (kind.equals("slurm") ? "--nice=7" : "-p 7") + "]");

        Handle first = new Handle(kind + "-1", launcher.start(kind + "-1", TICKET, List.of()));

        assertThat(new StandInPilot(directory).awaitStart()).isEqualTo("the-jar pilot --ticket 600 700 loaded");
        assertThat(slurm.run("scontrol", "show", "job", first.batchId()))
                .contains(
                        "JobName=berth-" + first.name(),
                        "NumCPUs=3",
                        "MinMemoryNode=100M",
                        "gpu:1",
                        "TimeLimit=1-02:00:00",
                        "Account=physics",
                        "Nice=7");
        assertThat(slurm.run("scontrol", "write", "batch_script", first.batchId(), "-"))
                .contains("--ticket")
                .doesNotContain("secret");

        Handle second = new Handle(kind + "-2", launcher.start(kind + "-2", TICKET, List.of(first)));
        Handle cutShort = new Handle(second.name(), "");
        assertThat(launcher.look(List.of(first, cutShort, new Handle("never", ""), new Handle("forgotten", "9999"))))
                .isEqualTo(Map.of(
                        first.name(),
                        new Sighting(first.batchId(), BatchState.RUNNING),
                        second.name(),
                        new Sighting(second.batchId(), BatchState.WAITING),
                        "never",
                        new Sighting("", BatchState.ENDED),
                        "forgotten",
                        new Sighting("9999", BatchState.ENDED)));

        launcher.cancel(cutShort);
        launcher.cancel(first);
        awaitState(launcher, second, BatchState.ENDED);
        awaitState(launcher, first, BatchState.ENDED);
        launcher.cancel(first);
        launcher.cancel(new Handle("forgotten", "9999"));

        assertThat(launcher.bury(first)).contains("from the prologue", "CANCELLED", "heard TERM");
        assertThat(launcher.bury(second)).isEmpty();
        assertThat(directory.resolve("it's a home/pool").toFile().list())
                .singleElement()
                .asString()
                .endsWith(".jar");
    }

    @ParameterizedTest
    @ValueSource(strings = {"slurm", "torque"})
    void refusalQuotesSlurm(String kind) throws IOException {
        PilotLauncher launcher = launcher(kind, "queue: nowhere");

        assertThatThrownBy(() -> launcher.start("refused", TICKET, List.of()))
                .isInstanceOf(BatchException.class)
                .hasMessageContaining("invalid partition specified: nowhere");
    }

    @ParameterizedTest
    @ValueSource(strings = {"slurm", "torque"})
    void unreachableControllerEndsNoPilot(String kind) throws IOException {
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Path configuration = Files.writeString(
                    directory.resolve("slurm.conf"),
                    Files.readString(slurm.configuration())
                            .replaceFirst(
                                    "SlurmctldPort=\\d+", "MessageTimeout=1\nSlurmctldPort=" + deaf.getLocalPort()));
            PilotLauncher launcher = new StandInPilot(directory)
                    .launcher("kind: " + kind, Map.of("SLURM_CONF", configuration.toString()));

            for (String id : List.of("1", "")) {
                assertThatThrownBy(() -> launcher.look(List.of(new Handle("a", id))))
                        .isInstanceOf(BatchException.class)
                        .hasMessageMatching(".*(Unable to contact slurm controller|Problem loading jobs).*");
            }
        }
    }

    /** The variable would hide every job from squeue. */
    private PilotLauncher launcher(String kind, String fields) throws IOException {
        return new StandInPilot(directory)
                .launcher(
                        "kind: " + kind + ", " + fields,
                        Map.of("SLURM_CONF", slurm.configuration().toString(), "SQUEUE_PARTITION", "other"));
    }
}
