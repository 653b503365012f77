package io.berth.cli.output;

import io.berth.api.v1.Ad;
import io.berth.api.v1.Enforcement;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.GpuHolder;
import io.berth.api.v1.Node;
import java.util.List;
import java.util.TreeMap;

/** Nodes and GPUs for scripts. Every key is always present, and keys are only ever added. */
public final class NodeJson {
    private NodeJson() {}

    public static void node(Json json, Node node) {
        json.beginObject()
                .field("name", node.getName())
                .field("role", node.getRole())
                .field("state", node.getState().name())
                .field("reason", node.getReason())
                .field("leader", node.getLeader())
                .field("load_average", node.hasLoadAverage() ? node.getLoadAverage() : null)
                .field("running_tasks", node.getRunningTasks())
                .field("cpus", node.getCpus())
                .field("reserved_cpus", node.getReservedCpus())
                .field("memory_mb", node.getMemoryMb())
                .field("reserved_memory_mb", node.getReservedMemoryMb());
        enforcement(json.key("enforcement"), node.getEnforcement());
        ad(json.key("ad"), node.getAd());
        json.key("gpus").array(NodeGpu.allOf(List.of(node)), NodeJson::gpu).endObject();
    }

    public static void gpu(Json json, NodeGpu located) {
        Gpu gpu = located.gpu();
        json.beginObject()
                .field("node", located.node())
                .field("index", gpu.getIndex())
                .field("id", gpu.getId())
                .field("vendor", gpu.getVendor())
                .field("model", gpu.getModel())
                .field("memory_mb", gpu.hasMemoryMb() ? gpu.getMemoryMb() : null)
                .field("used_memory_mb", gpu.hasUsedMemoryMb() ? gpu.getUsedMemoryMb() : null)
                .field("utilization_percent", gpu.hasUtilizationPercent() ? gpu.getUtilizationPercent() : null)
                .field("temperature_celsius", gpu.hasTemperatureCelsius() ? gpu.getTemperatureCelsius() : null)
                .field("reserved", gpu.getReserved())
                .field("condition", gpu.getCondition().name())
                .field("reason", gpu.getReason())
                .key("holders")
                .array(gpu.getHoldersList(), NodeJson::holder)
                .endObject();
    }

    private static void enforcement(Json json, Enforcement enforcement) {
        json.beginObject()
                .field("cpu", enforcement.getCpu())
                .field("memory", enforcement.getMemory())
                .field("kill", enforcement.getKill())
                .endObject();
    }

    private static void holder(Json json, GpuHolder holder) {
        json.beginObject()
                .field("job", holder.getJob())
                .field("task", holder.getTask())
                .field("user", holder.getUser())
                .field("share", holder.getShare())
                .endObject();
    }

    public static void ad(Json json, Ad ad) {
        json.beginObject().field("name", ad.getName()).key("labels").beginObject();
        new TreeMap<>(ad.getLabelsMap()).forEach(json::field);
        json.endObject()
                .field("os", ad.getOs())
                .field("architecture", ad.getArchitecture())
                .field("cpu_cores", ad.getCpuCores())
                .field("cpu_model", ad.getCpuModel())
                .field("total_memory_mb", ad.getTotalMemoryMb())
                .field("available_mem_mb", ad.getAvailableMemMb())
                .field("timestamp", ad.getTimestamp())
                .field("host_type", ad.getHostType())
                .field("gpu_count", ad.getGpuCount())
                .field("gpu_vendor", ad.getGpuVendor())
                .key("gpu_models")
                .array(ad.getGpuModelsList(), Json::text)
                .key("gpu_memory_mb")
                .array(ad.getGpuMemoryMbList(), Json::number)
                .field("cuda_version", ad.getCudaVersion())
                .field("rocm_version", ad.getRocmVersion())
                .field("pool", ad.getPool())
                .endObject();
    }
}
