package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the stand-ins for the tools are shell scripts")
class OtherPlatformsTest {
    private TestPlatform machine;

    @BeforeEach
    void prepare(@TempDir Path root) {
        machine = new TestPlatform(root);
    }

    @Test
    void jetsonIsKnownByItsChipWhateverItsBoardIsCalled() throws Exception {
        machine.file("sys/firmware/devicetree/base/model", "Some Carrier Board\0");
        machine.file("sys/firmware/devicetree/base/compatible", "nvidia,p3767\0nvidia,tegra234\0");
        machine.tool("nvidia-smi", "exit 1");
        assertThat(survey("linux"))
                .map(Card::device)
                .containsExactly(Card.device("nvidia", "jetson", "Some Carrier Board", OptionalInt.of(16384))
                        .setUnifiedMemory(true)
                        .build());

        machine.tool("tegrastats", "echo 'RAM 100/7620MB (lfb 8x2MB) GR3D_FREQ 9%@[621] gpu@-256C'; exec sleep 600");
        assertThat(survey("linux").get(0).sample())
                .isEqualTo(GpuSample.newBuilder()
                        .setGpuId("jetson")
                        .setUsedMemoryMb(100)
                        .setUtilizationPercent(9)
                        .build());

        machine.pciDevice("0000:01:00.0", "0x030200", "0x10de");
        assertThat(new Jetson(machine.as("linux"), 1).absence()).contains("leaves a GPU on the PCI bus to nvidia-smi");
    }

    @Test
    void appleSiliconHasThreeQuartersOfTheMemoryAndItsScreensAreNoGpus() throws Exception {
        machine.toolThatAnswers("system_profiler", "SPDisplaysDataType -json", """
                {"SPDisplaysDataType" : [{"_name" : "Apple M2", "sppci_model" : "Apple M2",
                  "spdisplays_ndrvs" : [{"_name" : "Color LCD"}, {"_name" : "Studio Display"}]}]}""");
        machine.toolThatAnswers(
                "ioreg", "-r -d 1 -w 0 -c IOAccelerator", "\"PerformanceStatistics\" = {\"Device Utilization %\"=42}");

        assertThat(survey("darwin"))
                .containsExactly(new Card(
                        Card.device("apple", "metal-0", "Apple M2", OptionalInt.of(12288))
                                .setUnifiedMemory(true),
                        GpuSample.newBuilder().setUtilizationPercent(42),
                        ""));
    }

    @Test
    void intelMacHasItsCardsOwnVendorsAndMemory() throws Exception {
        Element report = JsonReports.parse("""
                {"SPDisplaysDataType": [{"sppci_model": "Intel UHD Graphics 630", "spdisplays_vram_shared": "1536 MB"},
                                        {"sppci_model": "Radeon Pro 560X", "spdisplays_vram": "4 GB"}]}""");

        assertThat(MacDisplays.devices(report, 16384))
                .map(GpuDevice::getVendor, GpuDevice::getMemoryMb, GpuDevice::getUnifiedMemory)
                .containsExactly(tuple("intel", 0, true), tuple("amd", 4096, false));
    }

    @ParameterizedTest
    @CsvSource(nullValues = "?", textBlock = """
            NVIDIA GeForce RTX 4090,            4293918720, nvidia,   ?,    false
            NVIDIA GeForce GT 1030,             2147483648, nvidia,   2048, false
            AMD Radeon RX 6800M,                4293918720, amd,      ?,    false
            AMD Radeon(TM) 780M,                536870912,  amd,      ?,    true
            Intel(R) Arc(TM) A770 Graphics,     4293918720, intel,    ?,    false
            Intel(R) Arc(TM) Graphics,          134217728,  intel,    ?,    true
            Qualcomm(R) Adreno(TM) X1-85 GPU,   0,          qualcomm, ?,    true
            Some Other Adapter,                 null,       generic,  ?,    false
            """)
    void windowsAdapterIsJudgedByItsName(String name, String bytes, String vendor, Integer memoryMb, boolean unified)
            throws Exception {
        GpuDevice device = WindowsAdapters.cards("{\r\n\"Name\": \"" + name + "\", \"AdapterRAM\": " + bytes + "}\r\n")
                .get(0)
                .device();

        assertThat(device.getVendor()).isEqualTo(vendor);
        assertThat(device.hasMemoryMb() ? device.getMemoryMb() : null).isEqualTo(memoryMb);
        assertThat(device.getUnifiedMemory()).isEqualTo(unified);
    }

    @Test
    void windowsListsNoCardTwiceAndNoneThatCannotCompute() throws Exception {
        machine.file("adapters", """
                [{"Name": "Microsoft Remote Display Adapter"}, {"Name": "Intel(R) UHD Graphics", "PNPDeviceID": "PCI\\\\1"},
                 {"Name": "AMD Radeon RX 7600", "ConfigManagerErrorCode": 22},
                 {"Name": "NVIDIA RTX A4000", "PNPDeviceID": "PCI\\\\2", "ConfigManagerErrorCode": 0}]""");
        machine.tool("powershell.exe", "cat adapters");
        assertThat(survey("windows")).map(Card::id).containsExactly("PCI\\2", "PCI\\1");

        machine.toolThatAnswers("nvidia-smi.exe", "-q -x", Samples.report(Samples.card("0:1:0.0", "GPU-a")));
        assertThat(survey("windows")).map(Card::id).containsExactly("GPU-a", "PCI\\1");
        assertThat(WindowsAdapters.cards("\r\n")).isEmpty();
    }

    private List<Card> survey(String os) {
        Platform platform = machine.as(os);
        return new GpuSurvey(GpuSurvey.sourcesOn(platform, 16384), platform.timeLimit())
                .take().cards().stream().map(Inventory.Entry::card).toList();
    }
}
