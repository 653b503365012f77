package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the tools are shell scripts")
class ToolRunnerTest {
    private final ToolRunner patient = new ToolRunner(Duration.ofSeconds(60));
    private final ToolRunner hasty = new ToolRunner(Duration.ofSeconds(1));

    @Test
    void hungToolIsKilledWithItsChildren() {
        assertThatThrownBy(() -> hasty.run(shell("sleep 60 & wait"))).hasMessage("has not answered for 1s");

        // The child holds the pipe, so nothing new can start for as long as it lives.
        await().ignoreExceptions().until(() -> hasty.run(shell("true")).exitCode() == 0);
    }

    @Test
    void runsDoNotPileUpBehindOneThatCannotBeKilled(@TempDir Path directory) throws IOException {
        Path orphans = directory.resolve("orphans");
        // An orphan that holds the pipe is as far out of reach as a process stuck in the driver.
        List<String> stuck = shell("(sleep 60 & echo $! >> '" + orphans + "'); sleep 60");
        try {
            assertThatThrownBy(() -> hasty.run(stuck)).hasMessage("has not answered for 1s");

            assertThatThrownBy(() -> hasty.run(stuck)).hasMessageContaining("cannot be killed (pid");
            assertThat(Files.readAllLines(orphans)).hasSize(1);
        } finally {
            for (String pid : Files.readAllLines(orphans)) {
                ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroyForcibly);
            }
        }
        await().ignoreExceptions().until(() -> hasty.run(shell("true")).exitCode() == 0);
    }

    @Test
    void endlessOutputIsCutOff() {
        assertThatThrownBy(() -> patient.run(shell("exec cat /dev/zero"))).hasMessage("wrote more than 16777216 bytes");
    }

    @Test
    void toolThatNeverEndsGivesItsFirstLineAndIsStopped() throws Exception {
        String pid = patient.firstLine(shell("echo $$; exec sleep 600"));

        assertThat(ProcessHandle.of(Long.parseLong(pid))).isEmpty();
    }

    @Test
    void ofATracebackTheLastLineIsQuoted() {
        assertThat(new ToolRunner.Result(1, "Traceback (most recent call last):\n  File x\nImportError: y\n").failure())
                .isEqualTo("exited with code 1 (ImportError: y)");
    }

    private static List<String> shell(String script) {
        return List.of("sh", "-c", script);
    }
}
