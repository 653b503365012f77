package io.berth.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ChildProcessesTest {
    private final CommandRunner runner = ChildProcesses.asThisAccount(System.getenv());

    @Test
    void commandThatHangsIsKilledWithItsChildren() {
        Command hanging = Command.of("sh", "-c", "sleep 86399 & wait").within(Duration.ofSeconds(1));

        assertThatThrownBy(() -> runner.run(hanging)).hasMessage("sh did not answer within 1s");
        await().until(() -> ProcessHandle.allProcesses()
                .noneMatch(process -> process.info().commandLine().orElse("").endsWith("sleep 86399")));
    }

    @Test
    void endlessOutputIsCutOff() {
        assertThatThrownBy(() -> runner.run(Command.of("yes"))).hasMessage("yes printed more than 32 MiB");
    }

    @Test
    void missingProgramIsNamedWithThePath() {
        assertThatThrownBy(() ->
                        ChildProcesses.asThisAccount(Map.of("PATH", "/nowhere")).run(Command.of("qsub")))
                .hasMessage("qsub is not on the node's PATH (/nowhere)");
    }

    @Test
    void failureQuotesTheCommandOnOneHarmlessLine() {
        assertThatThrownBy(() -> runner.run(Command.of("sh", "-c", "printf 'no\\n\\033[2Jroom' >&2; exit 3"))
                        .output())
                .hasMessage("sh exited with code 3: no [2Jroom");
    }

    @Test
    void daemonsSecretsAndMasksStayBehind() throws BatchException {
        Map<String, String> daemons = Map.of(
                "PATH",
                "/usr/bin:/bin",
                "BERTH_TOKEN",
                "1",
                "CUDA_VISIBLE_DEVICES",
                "0",
                "API_KEY",
                "2",
                "SLURM_CONF",
                "3");

        assertThat(ChildProcesses.asThisAccount(daemons)
                        .run(Command.of("env"))
                        .output()
                        .lines())
                .containsExactlyInAnyOrder("PATH=/usr/bin:/bin", "API_KEY=2", "SLURM_CONF=3");
        assertThat(ChildProcesses.asAnotherAccount(List.of(), daemons)
                        .run(Command.of("env"))
                        .output()
                        .lines())
                .containsExactlyInAnyOrder("PATH=/usr/bin:/bin", "SLURM_CONF=3");
    }
}
