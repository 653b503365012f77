package io.berth.hardware;

import static io.berth.hardware.Samples.card;
import static io.berth.hardware.Samples.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the stand-in for nvidia-smi is a shell script")
class NvidiaSmiTest {
    private static final String A = card("00000000:01:00.0", "GPU-a");
    private static final String B = card("00000000:02:00.0", "GPU-b");
    private static final String C = card("00000000:03:00.0", "GPU-c");

    private TestPlatform machine;
    private NvidiaSmi probe;

    @BeforeEach
    void prepare(@TempDir Path root) {
        machine = new TestPlatform(root);
        probe = new NvidiaSmi(machine.as("linux"));
    }

    @Test
    void isAbsentUntilItIsInstalled() throws Exception {
        assertThat(probe.absence()).contains("is not on the PATH");

        machine.toolThatAnswers("nvidia-smi", "-q -x", report(A));

        assertThat(probe.absence()).isEmpty();
        assertThat(probe.read().version()).isEqualTo("12.4");
        assertThat(machine.calls()).containsExactly("-q -x");
    }

    @Test
    void cardsFollowThePciBusWhateverTheOrderOfTheReport() throws Exception {
        machine.toolThatAnswers(
                "nvidia-smi",
                "-q -x",
                report(
                        card("00010000:00:00.0", "GPU-e"),
                        card("00002000:00:00.0", "GPU-d"),
                        card("00000000:B1:00.0", "GPU-c"),
                        card("0000:09:00.0", "GPU-a"),
                        card("00000000:a0:00.0", "GPU-b")));

        assertThat(probe.read().cards()).map(Card::id).containsExactly("GPU-a", "GPU-b", "GPU-c", "GPU-d", "GPU-e");
    }

    @Test
    void noDevicesIsNoProblemButAnyOtherComplaintIs() throws Exception {
        machine.tool("nvidia-smi", "echo 'No devices were found'; exit 6");
        assertThat(probe.read()).isEqualTo(Reading.NONE);

        machine.tool("nvidia-smi", "echo 'No driver' >&2; echo 'No devices were found'; exit 6");
        assertThatThrownBy(probe::read).hasMessage("exited with code 6 (No driver)");
    }

    @Test
    void wholeReportCountsDespiteTheExitCode() throws Exception {
        machine.file("report", report(A));
        machine.tool("nvidia-smi", "cat report; echo 'WARNING: infoROM is corrupted'; exit 14");

        assertThat(probe.read().cards()).map(Card::id).containsExactly("GPU-a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GPU 0000:02:00.0: GPU is lost.",
                "GPU0000:02:00.0: Unknown Error",
                "GPU1: 0000:02:00.0: Unknown Error"
            })
    void lostCardIsNamedAndTheOthersAreAskedOneByOne(String words) throws Exception {
        machine.file("GPU-a", report(A));
        machine.file("GPU-c", report(C));
        machine.tool("nvidia-smi", """
                [ "$3" = -i ] && exec cat "$4"
                echo 'Unable to determine the device handle for %s'
                [ "$1" = -L ] && echo 'GPU 0: Test (UUID: GPU-a)' && echo 'GPU 2: Test (UUID: GPU-c)'
                exit 15
                """.formatted(words));

        assertThat(probe.read().cards())
                .map(Card::id, Card::address, card -> card.sample().getFault())
                .containsExactly(
                        tuple("GPU-a", "0000:01:00.0", ""),
                        tuple("", "0000:02:00.0", "has fallen off the bus"),
                        tuple("GPU-c", "0000:03:00.0", ""));
    }

    @Test
    void linksAreAskedForOnce() throws Exception {
        machine.toolThatAnswers("nvidia-smi", "-q -x", report(C, B, A), "topo -m", """
                \t\033[4mGPU0\tGPU1\tGPU2\tNIC0\tCPU Affinity\033[0m
                GPU0\t X \tSYS\tNV4\tPIX\t0-7
                GPU1\tSYS\t X \tPHB\tPIX\t0-7
                GPU2\tNV4\tPHB\t X \tPIX\t0-7
                NIC0\tPIX\tPIX\tPIX\t X
                """);
        probe.read();

        assertThat(probe.read().cards())
                .map(card -> card.device().getLinksMap())
                .containsExactly(Map.of("GPU-c", 40), Map.of("GPU-c", 2), Map.of("GPU-a", 40, "GPU-b", 2));
        assertThat(machine.calls()).containsExactly("-q -x", "topo -m", "-q -x");
    }
}
