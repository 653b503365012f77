package io.berth.hardware;

import static java.util.stream.Collectors.joining;

import io.berth.api.records.GpuDevice;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells a job's libraries which GPUs are its own. This guides a job that cooperates; it does not confine one that
 * changes the variables. Pure.
 */
public final class GpuBinding {
    /** Variables that filter or renumber the devices before the binding variable is applied, or clash with it. */
    private static final List<String> OTHER_MASKS = List.of(
            "ROCR_VISIBLE_DEVICES",
            "GPU_DEVICE_ORDINAL",
            "ZE_AFFINITY_MASK",
            "ZE_FLAT_DEVICE_HIERARCHY",
            "ZE_ENABLE_PCI_ID_DEVICE_ORDER",
            // The forerunner of ONEAPI_DEVICE_SELECTOR. SYCL runtimes that know both refuse to start if both are set.
            "SYCL_DEVICE_FILTER");

    /** Every variable that decides which devices a process sees. */
    static final Set<String> VARIABLES = Stream.concat(
                    OTHER_MASKS.stream(), Arrays.stream(Stack.values()).map(stack -> stack.variable))
            .collect(Collectors.toUnmodifiableSet());

    private enum Stack {
        CUDA("CUDA_VISIBLE_DEVICES", "", ""),
        // HIP takes an empty list for no list, but stops reading at an invalid index.
        HIP("HIP_VISIBLE_DEVICES", "", "-1"),
        ONEAPI("ONEAPI_DEVICE_SELECTOR", "level_zero:", "!level_zero:*;!opencl:gpu"),
        METAL("METAL_DEVICE_INDEX", "", "");

        final String variable;
        final String listPrefix;
        final String hideAll;

        Stack(String variable, String listPrefix, String hideAll) {
            this.variable = variable;
            this.listPrefix = listPrefix;
            this.hideAll = hideAll;
        }

        static Stack of(GpuDevice device) {
            return switch (device.getVendor()) {
                case Vendors.AMD -> HIP;
                case Vendors.INTEL -> ONEAPI;
                case Vendors.APPLE -> METAL;
                default -> CUDA;
            };
        }

        boolean drivesAnyOf(List<GpuDevice> devices) {
            return devices.stream().anyMatch(device -> of(device) == this);
        }
    }

    private GpuBinding() {}

    /**
     * Edits {@code variables} in place, so that nothing which the caller's shell held changes what the job sees.
     *
     * @param onNode every card that is installed, offered or not
     * @param granted in the order in which the job is to number them
     */
    public static void apply(Map<String, String> variables, List<GpuDevice> onNode, List<GpuDevice> granted) {
        OTHER_MASKS.forEach(variables::remove);
        for (Stack stack : Stack.values()) {
            if (stack.drivesAnyOf(granted) && !wouldSeeAnothersCard(stack, onNode, granted)) {
                variables.put(stack.variable, stack.listPrefix + selectors(stack, onNode, granted));
            } else if (mustHide(stack, onNode, granted)) {
                variables.put(stack.variable, stack.hideAll);
            } else {
                variables.remove(stack.variable);
            }
        }
        if (Stack.CUDA.drivesAnyOf(granted)) {
            // CUDA's own order puts the fastest card first.
            variables.put("CUDA_DEVICE_ORDER", "PCI_BUS_ID");
        }
        if (Stack.ONEAPI.drivesAnyOf(granted)) {
            // Level Zero's own numbers count tiles and not cards, and put integrated GPUs last.
            variables.put("ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE");
            variables.put("ZE_ENABLE_PCI_ID_DEVICE_ORDER", "1");
        }
        variables.put(
                "BERTH_GPU_IDS",
                granted.stream()
                        .map(device -> Integer.toString(device.getIndex()))
                        .collect(joining(",")));
    }

    /** A vendor with no variable of its own is given CUDA's, where that number must not name an NVIDIA card. */
    private static boolean wouldSeeAnothersCard(Stack stack, List<GpuDevice> onNode, List<GpuDevice> granted) {
        return stack == Stack.CUDA && hasNvidia(onNode) && !hasNvidia(granted);
    }

    private static boolean hasNvidia(List<GpuDevice> devices) {
        return devices.stream().anyMatch(device -> device.getVendor().equals(Vendors.NVIDIA));
    }

    // CUDA is closed off even where no card of its kind is known, except to a job on HIP, which reads that variable
    // too.
    private static boolean mustHide(Stack stack, List<GpuDevice> onNode, List<GpuDevice> granted) {
        return stack.drivesAnyOf(onNode) || (stack == Stack.CUDA && !Stack.HIP.drivesAnyOf(granted));
    }

    private static String selectors(Stack stack, List<GpuDevice> onNode, List<GpuDevice> granted) {
        return granted.stream()
                .filter(device -> Stack.of(device) == stack)
                .map(device ->
                        device.getSelector().isEmpty() ? Long.toString(place(device, onNode)) : device.getSelector())
                .collect(joining(","));
    }

    /** A node numbers all of its cards together, whereas each vendor's libraries count only their own. */
    private static long place(GpuDevice device, List<GpuDevice> onNode) {
        return onNode.stream()
                .filter(other -> other.getVendor().equals(device.getVendor()) && other.getIndex() < device.getIndex())
                .count();
    }
}
