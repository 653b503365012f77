package io.berth.hardware;

import static io.berth.hardware.ScriptedProbe.card;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.berth.api.records.GpuDevice;
import io.berth.config.GpuOffer;
import io.berth.config.Home;
import io.berth.config.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GpuSelectionTest {
    private static final Card DISPLAY_CHIP = card("intel", "chip", 0)
            .with(card("intel", "chip", 0).device().toBuilder().setUnifiedMemory(true));

    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nvidia | CUDA_VISIBLE_DEVICES=3,1                           | [1, 3]
            nvidia | CUDA_VISIBLE_DEVICES=                              | []
            nvidia | CUDA_VISIBLE_DEVICES=NoDevFiles                    | []
            nvidia | CUDA_VISIBLE_DEVICES=0,2,-1,1                      | [0, 2]
            nvidia | CUDA_VISIBLE_DEVICES=0,9,1                         | [0]
            nvidia | CUDA_VISIBLE_DEVICES=GPU-2,GPU-0-x                 | [0, 2]
            nvidia | HIP_VISIBLE_DEVICES=1                              | [0, 1, 2, 3]
            nvidia | CUDA_VISIBLE_DEVICES=1,2 BERTH_GPU_ALLOW=[2,3]     | [2]
            amd    | ROCR_VISIBLE_DEVICES=2,3 GPU_DEVICE_ORDINAL=2,3 CUDA_VISIBLE_DEVICES=2,3 | [2, 3]
            amd    | ROCR_VISIBLE_DEVICES=3,2 HIP_VISIBLE_DEVICES=1     | [2]
            amd    | ROCR_VISIBLE_DEVICES=GPU-SERIAL1                   | [1]
            amd    | HIP_VISIBLE_DEVICES=-1                             | []
            amd    | HIP_VISIBLE_DEVICES= CUDA_VISIBLE_DEVICES=1        | [1]
            intel  | ZE_AFFINITY_MASK=1.0,1.1,3                         | [1, 3]
            intel  | ZE_AFFINITY_MASK=1,3 ONEAPI_DEVICE_SELECTOR=level_zero:1 | [3]
            intel  | ONEAPI_DEVICE_SELECTOR=opencl:0;level_zero:gpu     | [0, 1, 2, 3]
            intel  | ONEAPI_DEVICE_SELECTOR=!level_zero:2               | [0, 1, 3]
            intel  | ONEAPI_DEVICE_SELECTOR=!level_zero:*;!opencl:gpu   | []
            apple  | METAL_DEVICE_INDEX=0                               | [0]
            """)
    void inheritedMaskLimitsWhatIsOfferedAndIndicesStay(String vendor, String variables, String offered) {
        Card[] cards = IntStream.range(0, 4)
                .mapToObj(number -> card(vendor, "GPU-" + number + "-x", number).alsoCalled("GPU-serial" + number))
                .toArray(Card[]::new);
        Machine.Snapshot snapshot =
                machine(variables, new ScriptedProbe("tool", cards)).sample();

        assertThat(snapshot.node().getGpusList().stream()
                        .map(GpuDevice::getIndex)
                        .toList())
                .hasToString(offered);
        assertThat(snapshot.installedGpus()).hasSize(4);
    }

    @Test
    void maskKeepsItsMeaningWhenAnEarlierCardDisappears() {
        Card granted = card("nvidia", "GPU-b", 2);
        Card anothers = card("nvidia", "GPU-c", 3);
        ScriptedProbe probe = new ScriptedProbe("tool", card("nvidia", "GPU-a", 1), granted, anothers);
        Machine machine = machine("CUDA_VISIBLE_DEVICES=1", probe);
        assertThat(bound(machine, "CUDA_VISIBLE_DEVICES")).isEqualTo("1");

        probe.finds(granted, anothers);
        assertThat(bound(machine, "CUDA_VISIBLE_DEVICES")).isEqualTo("GPU-b");
    }

    @ParameterizedTest
    @CsvSource({"MIG-y, MIG-y", "0, 'MIG-x,MIG-y'", "GPU-a, 'MIG-x,MIG-y'", "1, GPU-b"})
    void maskNamesASliceOrItsWholeCard(String mask, String visible) {
        Card whole = card("nvidia", "GPU-a", 1);
        Function<String, Card> slice = uuid -> whole.with(
                whole.device().toBuilder().setId(uuid).setSelector(uuid).setParent("GPU-a"));
        ScriptedProbe probe =
                new ScriptedProbe("tool", slice.apply("MIG-x"), slice.apply("MIG-y"), card("nvidia", "GPU-b", 2));

        assertThat(bound(machine("CUDA_VISIBLE_DEVICES=" + mask, probe), "CUDA_VISIBLE_DEVICES"))
                .isEqualTo(visible);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4 | 2,3         | 2,3
            2 | 1,2         | 1,2
            2 | 5           | 5
            1 | 6,7         | 6
            2 | GPU-x,GPU-y | GPU-x,GPU-y
            2 | ''          | ''
            """)
    void declaredCardsAreThoseThatTheMaskGrants(int declared, String mask, String visible) {
        Machine machine =
                machine("BERTH_GPUS=" + declared + " CUDA_VISIBLE_DEVICES=" + mask, new ScriptedProbe("tool"));

        assertThat(bound(machine, "CUDA_VISIBLE_DEVICES")).isEqualTo(visible);
    }

    @Test
    void nvidiasMaskLeavesAmdCardsBesideItAlone() {
        Machine machine = machine(
                "CUDA_VISIBLE_DEVICES=-1", new ScriptedProbe("tool", card("nvidia", "GPU-a", 1), card("amd", "x", 2)));

        assertThat(machine.inspect().gpus())
                .map(InstalledGpu::leftOut)
                .containsExactly("is hidden by the inherited CUDA_VISIBLE_DEVICES=-1", "");
    }

    @Test
    void displayChipIsOfferedOnlyAloneOrByName() {
        ScriptedProbe nvidia = new ScriptedProbe("nvidia-smi", card("nvidia", "GPU-a", 1));
        ScriptedProbe intel = new ScriptedProbe("OSHI", DISPLAY_CHIP);

        assertThat(offered(machine("A=1", intel))).containsExactly("chip");
        assertThat(offered(machine("A=1", nvidia, intel))).containsExactly("GPU-a");
        assertThat(bound(machine("A=1", nvidia, intel), "ONEAPI_DEVICE_SELECTOR"))
                .startsWith("!level_zero:*");
        assertThat(offered(machine("BERTH_GPU_ALLOW=[0,1]", nvidia, intel))).containsExactly("GPU-a", "chip");
        assertThat(offered(machine("A=1", nvidia.fails("broke"), intel))).isEmpty();
    }

    @Test
    void gpuAllowNeverMeansAnotherCardBecauseTheDriverCameLate() {
        ScriptedProbe nvidia = new ScriptedProbe("nvidia-smi").fails("broke");
        Machine machine = machine("BERTH_GPU_ALLOW=[0]", nvidia, new ScriptedProbe("OSHI", DISPLAY_CHIP));
        assertThat(offered(machine)).isEmpty();

        nvidia.finds(card("nvidia", "GPU-a", 1), card("nvidia", "GPU-b", 2));

        await().until(() -> offered(machine).equals(List.of("GPU-a")));
    }

    @Test
    void listOfSlotsMustCoverTheCardsButNotADisplayChipBesideThem() {
        Machine machine = machine(
                "A=1",
                new ScriptedProbe("nvidia-smi", card("nvidia", "GPU-a", 1), card("nvidia", "GPU-b", 2)),
                new ScriptedProbe("OSHI", DISPLAY_CHIP));
        Function<List<Integer>, Machine> withSlots =
                slots -> machine.checkedAgainst(new GpuOffer(Optional.empty(), Optional.of(slots), 1));

        assertThat(List.of(List.of(4, 2), List.of(4, 2, 1))).map(withSlots).hasSize(2);
        assertThatThrownBy(() -> withSlots.apply(List.of(4))).hasMessageStartingWith("gpu_slots lists 1 GPU");
        assertThatThrownBy(() -> withSlots.apply(List.of(4, 2, 1, 1))).hasMessageStartingWith("gpu_slots lists 4 GPUs");
    }

    private Machine machine(String variables, GpuProbe... probes) {
        Map<String, String> environment = Arrays.stream(variables.split(" +"))
                .map(assignment -> assignment.split("=", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
        return new Machine(
                Settings.load(Home.at(home), Optional.empty(), environment).settings(),
                new Platform("linux", home, environment, Duration.ofSeconds(60)),
                new Host(),
                Arrays.stream(probes).map(GpuSource::new).toList());
    }

    private static List<String> offered(Machine machine) {
        return machine.sample().node().getGpusList().stream()
                .map(GpuDevice::getId)
                .toList();
    }

    /** For a job that is granted every card on offer. */
    private static String bound(Machine machine, String variable) {
        Machine.Snapshot snapshot = machine.sample();
        Map<String, String> variables = new HashMap<>();
        GpuBinding.apply(variables, snapshot.installedGpus(), snapshot.node().getGpusList());
        return variables.get(variable);
    }
}
