package io.berth.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.records.GpuDevice;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GpuBindingTest {
    private static final Map<String, String> CALLERS_SHELL = Map.of(
            "CUDA_VISIBLE_DEVICES", "7",
            "HIP_VISIBLE_DEVICES", "7",
            "ROCR_VISIBLE_DEVICES", "7",
            "GPU_DEVICE_ORDINAL", "7",
            "ONEAPI_DEVICE_SELECTOR", "level_zero:7",
            "SYCL_DEVICE_FILTER", "level_zero:7",
            "ZE_AFFINITY_MASK", "7",
            "METAL_DEVICE_INDEX", "7",
            "BERTH_GPU_IDS", "7");

    @Test
    void nvidiaJobSeesExactlyItsGrantInTheGrantsOrder() {
        assertThat(bind(List.of("nvidia", "nvidia", "nvidia", "nvidia"), 3, 1))
                .isEqualTo(Map.of(
                        "CUDA_VISIBLE_DEVICES", "3,1", "CUDA_DEVICE_ORDER", "PCI_BUS_ID", "BERTH_GPU_IDS", "3,1"));
    }

    @Test
    void jobGrantedNoneSeesNoneWithOrWithoutGpusOnTheNode() {
        Map<String, String> hidden = Map.of("CUDA_VISIBLE_DEVICES", "", "BERTH_GPU_IDS", "");

        assertThat(bind(List.of("nvidia"))).isEqualTo(hidden);
        assertThat(bind(List.of())).isEqualTo(hidden);
    }

    @Test
    void everyVendorOnTheNodeIsHiddenInItsOwnWay() {
        assertThat(bind(List.of("amd", "intel", "apple")))
                .isEqualTo(Map.of(
                        "CUDA_VISIBLE_DEVICES", "",
                        "HIP_VISIBLE_DEVICES", "-1",
                        "ONEAPI_DEVICE_SELECTOR", "!level_zero:*;!opencl:gpu",
                        "METAL_DEVICE_INDEX", "",
                        "BERTH_GPU_IDS", ""));
    }

    @Test
    void amdJobGetsNoSecondMask() {
        assertThat(bind(List.of("amd", "amd"), 1)).isEqualTo(Map.of("HIP_VISIBLE_DEVICES", "1", "BERTH_GPU_IDS", "1"));
    }

    @Test
    void intelJobGetsOneSelector() {
        assertThat(bind(List.of("intel", "intel"), 0, 1))
                .isEqualTo(Map.of(
                        "ONEAPI_DEVICE_SELECTOR",
                        "level_zero:0,1",
                        "ZE_FLAT_DEVICE_HIERARCHY",
                        "COMPOSITE",
                        "ZE_ENABLE_PCI_ID_DEVICE_ORDER",
                        "1",
                        "CUDA_VISIBLE_DEVICES",
                        "",
                        "BERTH_GPU_IDS",
                        "0,1"));
    }

    @Test
    void appleAndUnlistedVendorsHaveTheirVariables() {
        assertThat(bind(List.of("apple"), 0)).containsEntry("METAL_DEVICE_INDEX", "0");
        assertThat(bind(List.of("generic"), 0)).containsEntry("CUDA_VISIBLE_DEVICES", "0");
    }

    @Test
    void onAMixedNodeEachVendorCountsItsOwnCards() {
        assertThat(bind(List.of("nvidia", "amd", "nvidia", "amd"), 3))
                .isEqualTo(Map.of("HIP_VISIBLE_DEVICES", "1", "CUDA_VISIBLE_DEVICES", "", "BERTH_GPU_IDS", "3"));
    }

    @Test
    void jobOnAnUnlistedVendorsCardSeesNoNvidiaCard() {
        assertThat(bind(List.of("nvidia", "generic"), 1)).containsEntry("CUDA_VISIBLE_DEVICES", "");
    }

    @Test
    void selectorTakesThePlaceOfTheNumber() {
        List<GpuDevice> slice = List.of(GpuDevice.newBuilder()
                .setVendor("nvidia")
                .setIndex(2)
                .setSelector("MIG-x")
                .build());
        Map<String, String> variables = new HashMap<>();

        GpuBinding.apply(variables, slice, slice);

        assertThat(variables).containsEntry("CUDA_VISIBLE_DEVICES", "MIG-x").containsEntry("BERTH_GPU_IDS", "2");
    }

    private static Map<String, String> bind(List<String> vendors, int... granted) {
        List<GpuDevice> onNode = IntStream.range(0, vendors.size())
                .mapToObj(i -> GpuDevice.newBuilder()
                        .setIndex(i)
                        .setVendor(vendors.get(i))
                        .build())
                .toList();
        Map<String, String> variables = new HashMap<>(CALLERS_SHELL);
        variables.put("UNRELATED", "kept");
        GpuBinding.apply(
                variables, onNode, Arrays.stream(granted).mapToObj(onNode::get).toList());
        assertThat(variables.remove("UNRELATED")).isEqualTo("kept");
        return variables;
    }
}
