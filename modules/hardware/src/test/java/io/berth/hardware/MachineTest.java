package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import io.berth.api.records.NodeRecord;
import io.berth.api.v1.Ad;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineTest {
    private static final GpuProbe UNASKED = new ScriptedProbe("tool", ScriptedProbe.card("nvidia", "GPU-a", 1));

    @TempDir
    Path home;

    @Test
    void describesThisMachine() {
        long before = System.currentTimeMillis();
        Machine machine = detect(Map.of("BERTH_NODE_NAME", "n1", "BERTH_LABELS_RACK", "a1"), new ScriptedProbe("tool"));
        Machine.Snapshot snapshot = machine.sample();
        NodeRecord node = snapshot.node();
        Ad ad = node.getAd();

        assertThat(node.getName()).isEqualTo(ad.getName()).isEqualTo("n1");
        assertThat(node.getRole()).isEqualTo("both");
        assertThat(ad.getLabelsMap()).isEqualTo(Map.of("rack", "a1"));
        assertThat(ad.getOs()).isIn("linux", "darwin", "windows");
        assertThat(ad.getArchitecture()).isIn("amd64", "arm64");
        assertThat(ad.getHostType()).isIn("container", "vm_or_baremetal");
        assertThat(ad.getCpuModel()).isNotBlank();
        assertThat(ad.getCpuCores()).isGreaterThanOrEqualTo(Runtime.getRuntime().availableProcessors());
        assertThat(node.getCpuMillis()).isEqualTo(ad.getCpuCores() * 1000);
        assertThat(node.getMemoryMb()).isEqualTo(ad.getTotalMemoryMb()).isGreaterThan(256);
        assertThat(ad.getGpuVendor()).isEmpty();
        assertThat(snapshot.sample().getAvailableMemoryMb()).isBetween(1, node.getMemoryMb());
        assertThat(snapshot.sample().getTime()).isBetween(before, System.currentTimeMillis());
        assertThat(snapshot.sample().hasLoadAverage()).isEqualTo(!ad.getOs().equals("windows"));
        assertThat(machine.sample().node()).as("what is stored stays the same").isEqualTo(node);
    }

    @Test
    void settingsTakeThePlaceOfDetection() {
        Map<String, String> declared = Map.of(
                "BERTH_CPUS", "2.5",
                "BERTH_MEMORY", "8M",
                "BERTH_GPUS", "[{vendor: amd, model: MI210, memory: 64G}, {vendor: amd}]");
        Machine.Snapshot snapshot = detect(declared, UNASKED).sample();
        NodeRecord node = snapshot.node();

        assertThat(node.getCpuMillis()).isEqualTo(2500);
        assertThat(node.getAd().getCpuCores()).isEqualTo(3);
        assertThat(node.getAd().getTotalMemoryMb()).isEqualTo(8);
        assertThat(snapshot.sample().getAvailableMemoryMb()).isEqualTo(8);
        assertThat(node.getGpusList()).extracting(GpuDevice::getId).containsExactly("declared-0", "declared-1");
        assertThat(node.getGpus(1).hasMemoryMb()).isFalse();
        assertThat(node.getAd().getGpuVendor()).isEqualTo("amd");
        assertThat(node.getAd().getGpuModelsList()).containsExactly("MI210", "Unknown");
        assertThat(node.getAd().getGpuMemoryMbList()).containsExactly(65536, 0);
        assertThat(snapshot.sample().getGpusList()).hasSize(2).noneMatch(GpuSample::hasUsedMemoryMb);
    }

    @Test
    void declaringNoGpusTurnsDetectionOff() {
        assertThat(detect(Map.of("BERTH_GPUS", "0"), UNASKED).sample().node().getGpusList())
                .isEmpty();
    }

    @Test
    void detectedGpusAndTheirProblemReachTheSnapshot() {
        ScriptedProbe probe = new ScriptedProbe("tool", ScriptedProbe.card("nvidia", "GPU-a", 1));
        Machine machine = detect(Map.of(), probe);
        machine.sample();
        probe.fails("broke");
        Machine.Snapshot snapshot = machine.sample();

        assertThat(snapshot.node().getAd().getGpuCount()).isEqualTo(1);
        assertThat(snapshot.node().getAd().getGpuVendor()).isEqualTo("nvidia");
        assertThat(snapshot.node().getAd().getCudaVersion()).isEqualTo("12.4");
        assertThat(snapshot.sample().getGpuProblem()).startsWith("tool broke.");
    }

    @Test
    void onlyAllowedCardsAreOfferedAndTheyKeepTheirIndicesAndSlots() {
        Map<String, String> env = Map.of(
                "BERTH_GPUS",
                "4",
                "BERTH_GPU_ALLOW",
                "[3, 2]",
                "BERTH_GPU_SLOTS",
                "[4, 3, 0, 2]",
                "BERTH_MAX_JOBS",
                "5");
        Machine.Snapshot snapshot = detect(env, UNASKED).sample();

        assertThat(snapshot.node().getGpusList())
                .extracting(GpuDevice::getIndex, GpuDevice::getSlots)
                .containsExactly(tuple(2, 0), tuple(3, 2));
        assertThat(snapshot.node().getAd().getGpuCount()).isEqualTo(2);
        assertThat(snapshot.node().getAd().getGpuModelsList()).hasSize(2);
        assertThat(snapshot.node().getMaxTasks()).isEqualTo(5);
        assertThat(snapshot.sample().getGpusList())
                .extracting(GpuSample::getGpuId)
                .containsExactly("declared-2", "declared-3");
        assertThat(snapshot.installedGpus()).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({"'', 1", "3, 3"})
    void oneNumberOfSlotsServesEveryCard(String setting, int slots) {
        Machine machine = detect(Map.of("BERTH_GPUS", "2", "BERTH_GPU_SLOTS", setting), UNASKED);

        assertThat(machine.sample().node().getGpusList())
                .extracting(GpuDevice::getSlots)
                .containsExactly(slots, slots);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4 | BERTH_GPU_SLOTS | [1, 2, 3] | gpu_slots lists 3 GPUs, but this machine has 4 GPUs.
            0 | BERTH_GPU_SLOTS | [2]       | gpu_slots lists 1 GPU, but no GPUs are declared or found.
            2 | BERTH_GPU_ALLOW | [0, 2]    | gpu_allow names GPU 2, but this machine has 2 GPUs.
            0 | BERTH_GPU_ALLOW | 0         | gpu_allow names GPU 0, but no GPUs are declared or found.
            """)
    void settingForCardsThatAreNotThereIsRefused(String cards, String variable, String value, String complaint) {
        assertThatThrownBy(() -> detect(Map.of("BERTH_GPUS", cards, variable, value), UNASKED))
                .isInstanceOf(ConfigException.class)
                .hasMessageStartingWith(complaint);
    }

    @Test
    void brokenToolDoesNotMakeTheSettingsWrong() {
        Machine machine = detect(Map.of("BERTH_GPU_ALLOW", "[2]"), new ScriptedProbe("tool").fails("broke"));

        assertThat(machine.sample().sample().getGpuProblem()).startsWith("tool broke.");
    }

    private Machine detect(Map<String, String> env, GpuProbe probe) {
        Settings settings = Settings.load(Home.at(home), Optional.empty(), env).settings();
        Platform platform = new Platform("linux", home, env, Duration.ofSeconds(60));
        return new Machine(settings, platform, new Host(), List.of(new GpuSource(probe)))
                .checkedAgainst(settings.gpuOffer());
    }
}
