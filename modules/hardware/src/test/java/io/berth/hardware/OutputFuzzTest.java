package io.berth.hardware;

import static io.berth.testing.Guard.promptly;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.berth.api.Limits;
import io.berth.api.records.GpuSample;
import io.berth.testing.Damage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** Whatever a vendor's tool prints gives sane cards, or a {@link ProbeException}. */
@PropertyDefaults(tries = 300, shrinking = ShrinkingMode.OFF)
class OutputFuzzTest {
    private static final String PROCESS =
            "<process_info><gpu_instance_id>1</gpu_instance_id><pid>7</pid><type>%s</type><process_name>a</process_name><used_memory>900 MiB</used_memory></process_info>";
    private static final String SLICE =
            "<mig_device><index>%d</index><gpu_instance_id>1</gpu_instance_id><fb_memory_usage><total>9728 MiB</total></fb_memory_usage></mig_device>";
    private static final String PROCESSES = "<processes>"
            + PROCESS.formatted("G").repeat(2) + PROCESS.formatted("C").repeat(2) + "</processes>";
    private static final String LISTING = "GPU 0: H100 (UUID: GPU-a)\n  MIG 1g.10gb     Device  0: (UUID: MIG-b)\n";

    @Provide
    Arbitrary<String> nvidia() {
        return Damage.toText(
                Samples.report(
                        Samples.card("00000000:01:00.0", "GPU-a"),
                        Samples.card("00000000:02:00.0", "GPU-b", PROCESSES)),
                LISTING
                        + Samples.report(Samples.card(
                                "0:1:0.0",
                                "GPU-a",
                                "<mig_mode><current_mig>Enabled</current_mig></mig_mode><mig_devices>"
                                        + SLICE.formatted(0) + SLICE.formatted(1) + "</mig_devices>" + PROCESSES)),
                "Unable to determine the device handle for GPU1: 0000:02:00.0: Unknown Error\n" + Samples.report());
    }

    @Property(seed = "1")
    void nvidiaSmi(@ForAll("nvidia") String output) {
        readsSanely(() -> new Reading(NvidiaSmi.lostCards(output)));
        readsSanely(() -> {
            NvidiaListing listing = NvidiaListing.parse(output);
            NvidiaXml report = NvidiaXml.parse(output);
            return new Reading(report.cards(listing), report.cudaVersion(), "");
        });
    }

    @Provide
    Arbitrary<String> matrices() {
        return Damage.toText(
                "\t\033[4mGPU0\tGPU1\tNIC0\033[0m\nGPU0\t X \tNV12\tPIX\t0-7\nGPU1\tNV12\t X \tSYS\t0-7\n");
    }

    @Property(seed = "2")
    void nvidiaTopology(@ForAll("matrices") String output) {
        promptly(() -> assertThat(Topology.ofNvidiaMatrix(output).links(0, Map.of(0, "a", 1, "b")))
                .doesNotContainKey("a")
                .allSatisfy((id, score) -> assertThat(score).isPositive()));
    }

    @Provide
    Arbitrary<String> json() {
        return Damage.toText("""
                {"card0": {"PCI Bus": "0000:0C:00.0", "Node ID": "3", "Unique ID": "0xabc1", "VRAM Total Memory (B)": "68719476736", "GPU use (%)": "9"},
                 "card1": {"Card series": "MI210", "VRAM Total Used Memory (B)": "1048576", "Temperature (Sensor edge) (C)": "40.0"},
                 "system": {"Driver version": "6.8.5", "(Topology) Link type between DRM devices 0 and 1": "XGMI"}}""", """
                WARNING: old driver
                {"gpu_data": [{"gpu": 0, "bdf": "0000:0c:00.0", "node_id": 3, "usage": {"gfx_activity": 5}, "links": [{"gpu": 1, "link_type": "XGMI"}]},
                 {"gpu": 1, "mem_usage": {"total_vram": {"value": 196592}}, "temperature": {"hotspot": 61},
                  "process_list": [{"process_info": {"pid": 7, "memory_usage": {"vram_mem": 4294967296}}}]}]}""", """
                {"device_list": [{"device_id": 0, "device_name": "Max", "pci_bdf_address": "0000:9a:00.0"}], "memory_physical_size_byte": "137438953472",
                 "tile_level": [{"metrics_type": "XPUM_STATS_MEMORY_USED", "value": 1000.5}, {"metrics_type": "XPUM_STATS_MEMORY_USED", "value": 1},
                  {"metrics_type": "XPUM_STATS_GPU_UTILIZATION", "value": 40}],
                 "device_util_by_proc_list": [{"device_id": 0, "process_id": 7, "mem_size": 2097152}]}""", """
                {"SPDisplaysDataType": [{"sppci_model": "Apple M2"}, {"_name": "Radeon Pro", "spdisplays_vram": "4 GB"}]}""", """
                [{"Name": "NVIDIA GT 1030", "AdapterRAM": 2147483648, "PNPDeviceID": "PCI\\\\1", "ConfigManagerErrorCode": 0}, {"Name": "AMD Radeon 780M"}]""");
    }

    /** Each reads the others' reports as well. */
    @Property(seed = "3", tries = 600)
    void toolsThatWriteJson(@ForAll("json") String output) {
        readsSanely(() -> RocmJson.read(JsonReports.parse(output), RocmJson.topology(JsonReports.parse(output))));
        readsSanely(() -> AmdSmiJson.read(JsonReports.parse(output), JsonReports.parse(output)));
        readsSanely(() -> {
            Element report = JsonReports.parse(output);
            return new Reading(XpuJson.devices(report).stream()
                    .map(device -> XpuJson.card(device, report, report, report))
                    .toList());
        });
        readsSanely(() -> new Reading(MacDisplays.devices(JsonReports.parse(output), 16384).stream()
                .map(device -> new Card(device.toBuilder(), GpuSample.newBuilder(), ""))
                .toList()));
        readsSanely(() -> new Reading(WindowsAdapters.cards(output)));
    }

    @Provide
    Arbitrary<String> tegrastats() {
        return Damage.toText("RAM 100/7620MB (lfb 8x2MB) GR3D_FREQ 9%@[621] gpu@41.5C");
    }

    @Property(seed = "4")
    void jetson(@ForAll("tegrastats") String line) {
        readsSanely(() -> new Reading(List.of(Jetson.card(line, line, 8192))));
    }

    @Test
    void reportOfMoreCardsThanANodeCanHaveIsRefusedBeforeTheyAreCompared() {
        assertThatThrownBy(() -> NvidiaXml.parse(Samples.report("<gpu/>".repeat(50_000))))
                .hasMessage("lists 50000 GPUs, and a node can have 1024");
    }

    @Test
    void longOrUnclosedPartsTakeNoLongerThanTheirLength() {
        for (String flood : List.of("<process_name>", "<nvidia_smi_log>")) {
            nvidiaSmi("<nvidia_smi_log>" + flood.repeat(100_000));
        }
        nvidiaSmi("<nvidia_smi_log><cuda_version>1" + ".1".repeat(100_000) + "</cuda_version></nvidia_smi_log>");
        nvidiaTopology("GPU0" + " X".repeat(200_000) + "\u0085");
    }

    private static void readsSanely(Callable<Reading> reader) {
        promptly(() -> {
            try {
                Reading reading = reader.call();
                Reading.requireFew(reading.cards().size());
                Inventory inventory = new Inventory();
                inventory.update(0, new GpuSource.Outcome("tool", Optional.of(reading), List.of()));
                assertThat(inventory.entries())
                        .map(Inventory.Entry::card)
                        .allSatisfy(OutputFuzzTest::assertIsSane)
                        .map(Card::id)
                        .doesNotHaveDuplicates()
                        .doesNotContain("");
            } catch (ProbeException refusal) {
                assertThat(refusal.clause()).hasSizeBetween(1, 600).doesNotContain("\n");
            }
        });
    }

    private static void assertIsSane(Card card) {
        GpuSample sample = card.sample();
        assertThat(card.device().getModel()).hasSizeBetween(1, 2 * Limits.NAME_CHARACTERS);
        assertThat(List.of(card.device().getMemoryMb(), sample.getUsedMemoryMb(), sample.getGraphicsMemoryMb()))
                .allMatch(size -> size >= 0);
        assertThat(sample.getProcessesList()).allMatch(process -> process.getPid() >= 0 && process.getMemoryMb() >= 0);
        assertThat(sample.getUtilizationPercent()).isBetween(0, 100);
        assertThat(sample.getTemperatureCelsius()).isBetween(0, 200);
    }
}
