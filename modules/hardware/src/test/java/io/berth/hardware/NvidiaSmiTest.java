package io.berth.hardware;

import static io.berth.hardware.Samples.card;
import static io.berth.hardware.Samples.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the stand-in for nvidia-smi is a shell script")
class NvidiaSmiTest {
    private static final String HEALTHY = "test \"$*\" = '-q -x' && cat report.xml";

    @TempDir
    Path bin;

    private NvidiaSmi probe;

    @BeforeEach
    void prepare() throws IOException {
        Files.writeString(bin.resolve("report.xml"), report(card("00000000:01:00.0", "GPU-a")));
        probe = new NvidiaSmi(bin.toString(), Duration.ofSeconds(2));
    }

    @Test
    void machineWithoutTheToolHasNoGpusUntilItIsInstalled() throws IOException {
        assertThat(probe.read()).isEqualTo(GpuReport.NONE);

        assertThat(readWith(HEALTHY).devices()).extracting(GpuDevice::getId).containsExactly("GPU-a");
    }

    @Test
    void noDevicesIsNoProblem() throws IOException {
        assertThat(readWith("echo 'No devices were found'; exit 6")).isEqualTo(GpuReport.NONE);
    }

    @Test
    void failureKeepsTheCardsButForgetsTheirUseUntilTheToolRecovers() throws IOException {
        GpuReport healthy = readWith(HEALTHY);

        GpuReport failed = readWith("echo 'Lost a card' >&2; echo 'No devices were found'; exit 6");

        assertThat(failed.problem()).startsWith("nvidia-smi exited with code 6 (Lost a card).");
        assertThat(failed.devices()).isEqualTo(healthy.devices());
        assertThat(failed.cudaVersion()).isEqualTo("12.4");
        assertThat(failed.samples())
                .containsExactly(GpuSample.newBuilder().setGpuId("GPU-a").build());
        assertThat(readWith(HEALTHY)).isEqualTo(healthy);
    }

    @Test
    void toolThatVanishesDoesNotTakeTheCardsWithIt() throws IOException {
        readWith(HEALTHY);
        Files.delete(bin.resolve("nvidia-smi"));

        GpuReport report = probe.read();

        assertThat(report.problem()).contains("no longer on the PATH");
        assertThat(report.devices()).hasSize(1);
    }

    @Test
    void hungToolIsKilledWithItsChildren() throws IOException {
        readWith(HEALTHY);

        GpuReport report = readWith("sleep 60 & wait");

        assertThat(report.problem()).contains("did not answer within 2s");
        assertThat(report.devices()).hasSize(1);
        // The child holds the pipe, so no new probe can start for as long as it lives.
        await().until(() -> readWith(HEALTHY).problem().isEmpty());
    }

    @Test
    void probesDoNotPileUpBehindOneThatCannotBeKilled() throws IOException {
        // An orphan that holds the pipe is as far out of reach as a process stuck in the driver.
        try {
            assertThat(readWith("(sleep 60 & echo $! >> orphans); sleep 60").problem())
                    .contains("did not answer");

            assertThat(probe.read().problem()).contains("still stuck");
            assertThat(probe.read().problem()).contains("still stuck");
            assertThat(Files.readAllLines(bin.resolve("orphans"))).hasSize(1);
        } finally {
            for (String pid : Files.readAllLines(bin.resolve("orphans"))) {
                ProcessHandle.of(Long.parseLong(pid)).ifPresent(ProcessHandle::destroyForcibly);
            }
        }
        await().until(() -> readWith(HEALTHY).problem().isEmpty());
    }

    @Test
    void endlessOutputIsCutOff() throws IOException {
        probe = new NvidiaSmi(bin.toString(), Duration.ofSeconds(30));

        assertThat(readWith("exec cat /dev/zero").problem()).contains("wrote more than 16777216 bytes");
    }

    private GpuReport readWith(String script) throws IOException {
        Path tool = bin.resolve("nvidia-smi");
        Files.writeString(tool, "#!/bin/sh\ncd \"$(dirname \"$0\")\"\n" + script + "\n");
        Files.setPosixFilePermissions(tool, PosixFilePermissions.fromString("rwx------"));
        return probe.read();
    }
}
