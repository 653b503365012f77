package io.berth.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.batch.PilotLauncher.Handle;
import io.berth.batch.PilotLauncher.Sighting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On machines that lack some of a batch system's commands. */
class BatchLauncherTest {
    private static final Handle PILOT = new Handle("a", "");

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"slurm", "pbs", "torque"})
    void pilotHasEndedIfThereWasNoCommandToSubmitItWith(String kind) throws Exception {
        assertThatThrownBy(() -> launcher(kind).start("a", new byte[1], List.of()))
                .hasMessageContaining("is not on the node's PATH");

        PilotLauncher restarted = launcher(kind);
        restarted.cancel(PILOT);
        assertThat(restarted.look(List.of(PILOT))).containsEntry("a", new Sighting("", BatchState.ENDED));
    }

    @Test
    void withoutQselectAPilotIsLookedForInTheWholeQueue() throws Exception {
        install("qsub", "echo 'qsub: end of file' >&2; exit 1");
        install("qstat", "");
        PilotLauncher launcher = launcher("torque");
        assertThatThrownBy(() -> launcher.start("a", new byte[1], List.of())).hasMessageContaining("end of file");
        assertThat(launcher.look(List.of(PILOT))).containsEntry("a", new Sighting("", BatchState.ENDED));

        install(
                "qstat",
                "printf 'Job Id: %s\\n    Job_Name = berth-a\\n    Job_Owner = %s@h\\n    job_state = Q\\n' 6.t another 7.t '"
                        + System.getProperty("user.name") + "'");
        assertThat(launcher.look(List.of(PILOT))).containsEntry("a", new Sighting("7.t", BatchState.WAITING));
    }

    private void install(String command, String script) throws IOException {
        assertThat(Files.writeString(directory.resolve(command), "#!/bin/sh\n" + script + "\n")
                        .toFile()
                        .setExecutable(true))
                .isTrue();
    }

    private PilotLauncher launcher(String kind) throws IOException {
        return PilotLaunchers.of(
                Pools.of("kind: " + kind + ", cpus: 1"),
                directory.resolve("pool"),
                Files.writeString(directory.resolve("berth.jar"), "jar"),
                Map.of("PATH", directory.toString()));
    }
}
