package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.records.GpuProcess;
import io.berth.api.records.GpuSample;
import java.nio.file.Path;
import java.util.Map;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the stand-ins for the tools are shell scripts")
class IntelTest {
    private TestPlatform machine;

    @BeforeEach
    void prepare(@TempDir Path root) {
        machine = new TestPlatform(root);
    }

    @Test
    void tilesAreAddedUpAndACardThatTellsNothingIsUnknown() throws Exception {
        String tile = """
                {"data_list": [{"metrics_type": "XPUM_STATS_MEMORY_USED", "value": 1000.5},
                               {"metrics_type": "XPUM_STATS_GPU_UTILIZATION", "value": %d},
                               {"metrics_type": "XPUM_STATS_GPU_CORE_TEMPERATURE", "value": %<d}]}""";
        machine.toolThatAnswers(
                "xpu-smi",
                "discovery -j",
                """
                {"device_list": [{"device_id": 0, "device_name": "Max 1550", "pci_bdf_address": "0000:9a:00.0"},
                                 {"device_id": 1, "device_name": "UHD", "pci_bdf_address": "0000:00:02.0"}]}""",
                "discovery -d 0 -j",
                "{\"memory_physical_size_byte\": \"137438953472\"}",
                "stats -d 0 -j",
                "{\"tile_level\": [" + tile.formatted(40) + ", " + tile.formatted(60) + "]}",
                "ps -j",
                """
                {"device_util_by_proc_list": [{"device_id": 0, "process_id": 7, "mem_size": 2097152},
                                              {"device_id": 0, "process_id": 8, "mem_size": 3000}]}""");

        assertThat(new XpuSmi(machine.as("linux")).read().cards())
                .containsExactly(
                        new Card(
                                Card.device("intel", "intel@0000:00:02.0", "UHD", OptionalInt.empty())
                                        .setUnifiedMemory(true),
                                GpuSample.newBuilder(),
                                "0000:00:02.0"),
                        new Card(
                                Card.device("intel", "intel@0000:9a:00.0", "Max 1550", OptionalInt.of(131072)),
                                GpuSample.newBuilder()
                                        .setUsedMemoryMb(2000)
                                        .setUtilizationPercent(50)
                                        .setTemperatureCelsius(60)
                                        .addProcesses(GpuProcess.newBuilder()
                                                .setPid(7)
                                                .setMemoryMb(2000)),
                                "0000:9a:00.0"));
    }

    @Test
    void errorIsNotAMachineWithoutCards() throws Exception {
        machine.toolThatAnswers("xpu-smi", "discovery -j", "{\"error\": \"Level Zero Initialization Error\"}");

        assertThatThrownBy(new XpuSmi(machine.as("linux"))::read)
                .hasMessage("gave no list of devices (Level Zero Initialization Error)");
    }

    @Test
    void withoutTheToolCardsThatHaveADeviceFileAreFoundWithTheirMemoryUnknown() throws Exception {
        machine.pciDevice("0000:03:00.0", "0x030000", "0x8086");
        machine.file("sys/bus/pci/devices/0000:03:00.0/device", "0x56a0\n");
        machine.file("sys/bus/pci/devices/0000:03:00.0/drm/renderD129", "");
        machine.file("dev/dri/renderD129", "");
        machine.pciDevice("0000:04:00.0", "0x030000", "0x8086");
        machine.file("sys/bus/pci/devices/0000:04:00.0/drm/renderD130", "");
        machine.pciDevice("0000:05:00.0", "0x020000", "0x8086");

        assertThat(new IntelOnLinux(machine.as("linux"), () -> Map.of("0x56a0", "Arc A770"))
                        .read()
                        .cards())
                .map(Card::device)
                .containsExactly(Card.device("intel", "intel@0000:03:00.0", "Arc A770", OptionalInt.empty())
                        .build());
    }
}
