package io.berth.main.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import io.berth.api.records.NodeSample;
import io.berth.cli.output.Json;
import io.berth.cli.output.NodeJson;
import io.berth.hardware.InstalledGpu;
import io.berth.hardware.Machine;
import io.berth.hardware.ProbeResult;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** {@code berth hardware} for scripts. Every key is always present, and keys are only ever added. */
final class HardwareJson {
    private HardwareJson() {}

    static void write(Json json, Machine.Inspection machine) {
        NodeSample sample = machine.snapshot().sample();
        Map<Boolean, List<InstalledGpu>> offered =
                machine.gpus().stream().collect(Collectors.partitioningBy(InstalledGpu::isOffered));
        NodeJson.ad(
                json.beginObject().key("ad"),
                machine.snapshot().node().getAd().toBuilder()
                        .setAvailableMemMb(sample.getAvailableMemoryMb())
                        .setTimestamp(sample.getTime() / 1000)
                        .build());
        json.field("cpus", machine.capacity().cpus())
                .field("cpus_origin", machine.capacity().cpuOrigin())
                .field("memory_mb", machine.capacity().memoryMb())
                .field("memory_origin", machine.capacity().memoryOrigin())
                .key("gpus")
                .array(offered.getOrDefault(true, List.of()), HardwareJson::gpu)
                .key("gpus_left_out")
                .array(offered.getOrDefault(false, List.of()), HardwareJson::gpu)
                .key("probes")
                .array(machine.probes(), HardwareJson::probe)
                .endObject();
    }

    private static void gpu(Json json, InstalledGpu gpu) {
        GpuDevice device = gpu.device();
        GpuSample sample = gpu.sample();
        json.beginObject()
                .field("index", device.getIndex())
                .field("id", device.getId())
                .field("vendor", device.getVendor())
                .field("model", device.getModel())
                .field("memory_mb", device.hasMemoryMb() ? device.getMemoryMb() : null)
                .field("unified_memory", device.getUnifiedMemory())
                .field("parent", device.getParent())
                .field("pci_address", gpu.address())
                .field("probe", gpu.probe())
                .field("used_memory_mb", sample.hasUsedMemoryMb() ? sample.getUsedMemoryMb() : null)
                .field("utilization_percent", sample.hasUtilizationPercent() ? sample.getUtilizationPercent() : null)
                .field("temperature_celsius", sample.hasTemperatureCelsius() ? sample.getTemperatureCelsius() : null)
                .field("reason", HardwareText.reason(gpu))
                .key("pids")
                .array(sample.getProcessesList(), (out, process) -> out.number(process.getPid()))
                .key("links")
                .beginObject();
        new TreeMap<>(device.getLinksMap()).forEach(json::field);
        json.endObject().endObject();
    }

    private static void probe(Json json, ProbeResult result) {
        json.beginObject()
                .field("name", result.probe())
                .field("status", result.status().name())
                .field("detail", result.detail())
                .endObject();
    }
}
