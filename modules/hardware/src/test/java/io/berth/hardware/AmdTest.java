package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuProcess;
import io.berth.api.records.GpuSample;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "the stand-ins for the tools are shell scripts")
class AmdTest {
    private static final String METRIC = "metric --mem-usage --usage --temperature --json";
    private static final String ROCM_REPORT = """
            {"card0": {"PCI Bus": "0000:0C:00.0", "Card Series": "MI210", "Node ID": "3", "Unique ID": "0xabc",
                       "VIS_VRAM Total Memory (B)": "268435456", "VRAM Total Memory (B)": "68719476736",
                       "Temperature (Sensor edge) (C)": "N/A", "Temperature (Sensor junction) (C)": "40.0"},
             "card1": {"PCI Bus": "0000:22:00.0", "Card Series": "0x1002", "Node ID": "2", "VRAM Total Memory (B)": "N/A"},
             "system": {"Driver version": "6.8.5", "(Topology) Link type between DRM devices 0 and 1": "XGMI"}}
            """;

    private TestPlatform machine;

    @BeforeEach
    void prepare(@TempDir Path root) {
        machine = new TestPlatform(root);
    }

    @Test
    void amdSmisAnswersAreJoinedByCardAndTheLastingOnesAreAskedOnce() throws Exception {
        machine.toolThatAnswers(
                "amd-smi",
                "list --json",
                """
                [{"gpu": 0, "bdf": "0000:0c:00.0", "node_id": 3}, {"gpu": 1, "bdf": "0000:22:00.0", "node_id": 2}]""",
                "static --asic --driver --json",
                """
                {"gpu_data": [{"gpu": 1, "asic": {"market_name": "MI300X"}, "driver": {"version": "6.10.5"}}]}""",
                "topology --link-type --json",
                """
                [{"gpu": 0, "links": [{"gpu": 0, "link_type": "SELF"}, {"gpu": 1, "link_type": "XGMI"}]}]""",
                METRIC,
                """
                [{"gpu": 0, "mem_usage": {"total_vram": 65520, "used_vram": "10 MB"}, "usage": "N/A"},
                 {"gpu": 1, "mem_usage": {"total_vram": {"value": 196592, "unit": "MB"}},
                  "temperature": {"edge": "N/A", "hotspot": {"value": 61, "unit": "C"}}}]""",
                "process --json",
                """
                [{"gpu": 0, "process_list": [{"process_info": "No running processes detected"}]},
                 {"gpu": 1, "process_list": [
                    {"process_info": {"pid": 7, "memory_usage": {"vram_mem": {"value": 4294967296, "unit": "B"}}}},
                    {"process_info": {"pid": 8, "memory_usage": {"vram_mem": {"value": 56000, "unit": "B"}}}}]}]""");
        AmdSmi probe = new AmdSmi(machine.as("linux"));
        probe.read();
        Reading reading = probe.read();

        assertThat(reading.version()).isEqualTo("6.10.5");
        assertThat(reading.cards())
                .map(Card::device)
                .map(GpuDevice::getId, GpuDevice::getModel, GpuDevice::getMemoryMb, GpuDevice::getLinksMap)
                .containsExactly(
                        tuple("amd@0000:22:00.0", "MI300X", 196592, Map.of("amd@0000:0c:00.0", 10)),
                        tuple("amd@0000:0c:00.0", "Unknown", 65520, Map.of("amd@0000:22:00.0", 10)));
        assertThat(reading.cards())
                .map(card -> card.sample().toBuilder().clearGpuId().build())
                .containsExactly(
                        GpuSample.newBuilder()
                                .setTemperatureCelsius(61)
                                .addProcesses(GpuProcess.newBuilder().setPid(7).setMemoryMb(4096))
                                .build(),
                        GpuSample.newBuilder().setUsedMemoryMb(10).build());
        assertThat(machine.calls()).containsOnlyOnce("static --asic --driver --json", "topology --link-type --json");
    }

    @Test
    void rocmSmiServesWhenAmdSmiFailsAndGivesTheSameIds() throws Exception {
        machine.tool("amd-smi", "echo 'no module named yaml'; exit 1");
        machine.file("report", ROCM_REPORT);
        machine.tool("rocm-smi", "cat report; [ $1 = --showtopotype ]");
        Platform linux = machine.as("linux");

        GpuSurvey.Findings findings = new GpuSurvey(GpuSurvey.sourcesOn(linux, 1), linux.timeLimit()).take();

        assertThat(findings.problem()).isEmpty();
        assertThat(findings.versionsByVendor()).isEqualTo(Map.of("amd", "6.8.5"));
        assertThat(findings.probes())
                .map(ProbeResult::clause)
                .contains("amd-smi exited with code 1 (no module named yaml)", "rocm-smi lists 2 GPUs");
        List<Card> cards = findings.cards().stream().map(Inventory.Entry::card).toList();
        assertThat(cards)
                .map(Card::device)
                .map(
                        GpuDevice::getId,
                        GpuDevice::getSelector,
                        GpuDevice::getModel,
                        GpuDevice::hasMemoryMb,
                        GpuDevice::getLinksCount)
                .containsExactly(
                        tuple("amd@0000:0c:00.0", "1", "MI210", true, 1),
                        tuple("amd@0000:22:00.0", "0", "Unknown", false, 1));
        assertThat(cards.get(0).alias()).isEqualTo("GPU-0000000000000abc");
        assertThat(cards.get(0).sample().getTemperatureCelsius()).isEqualTo(40);
    }

    @Test
    void toolThatComplainsAndExitsWithZeroHasFailed() throws Exception {
        machine.tool("rocm-smi", "echo 'cat: no such file'; echo 'ERROR:root:Driver not initialized'");
        machine.tool("amd-smi", "echo '{\"error\": \"No driver\", \"code\": -1}'");

        assertThatThrownBy(new RocmSmi(machine.as("linux"))::read)
                .hasMessage("wrote no JSON (ERROR:root:Driver not initialized)");
        assertThatThrownBy(new AmdSmi(machine.as("linux"))::read).hasMessage("gave an error (No driver)");
    }

    @Test
    void toolIsFoundWhereRocmInstallsIt() throws Exception {
        assertThat(machine.file("opt/rocm/bin/amd-smi", "").toFile().setExecutable(true))
                .isTrue();

        assertThat(new AmdSmi(machine.as("linux")).absence()).isEmpty();
    }

    @Test
    void partitionsAtOneAddressAreToldApartAndATinyGpuIsTheCpus() throws Exception {
        Element report = JsonReports.parse("""
                {"card0": {"PCI Bus": "0000:0c:00.0"}, "card1": {"PCI Bus": "0000:0c:00.0"},
                 "card2": {"PCI Bus": "0000:12:00.0", "VRAM Total Memory (B)": "536870912"}}""");

        assertThat(RocmJson.read(report, new Topology()).cards())
                .map(Card::id, card -> card.device().getUnifiedMemory())
                .containsExactly(
                        tuple("amd@0000:0c:00.0", false),
                        tuple("amd@0000:0c:00.0#1", false),
                        tuple("amd@0000:12:00.0", true));
    }
}
