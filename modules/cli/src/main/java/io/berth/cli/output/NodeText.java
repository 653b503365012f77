package io.berth.cli.output;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.berth.api.Text;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import java.util.LinkedHashMap;
import java.util.Locale;

/** Nodes and GPUs for people to read. A pair such as 3/8 is the part taken and the whole. */
public final class NodeText {
    private NodeText() {}

    public static Table<Node> nodeTable(Terminal terminal) {
        return new Table<Node>(terminal)
                .column("NAME", Node::getName)
                .column("STATE", node -> node.getState().name(), node -> color(node.getState()))
                .column("ROLE", node -> node.getRole() + (node.getLeader() ? ",leader" : ""))
                .column("OS", node -> node.getAd().getOs())
                .column("ARCH", node -> node.getAd().getArchitecture())
                .column("LOAD", NodeText::load)
                .column("TASKS", node -> Integer.toString(node.getRunningTasks()))
                .column("CPUS", node -> rounded(node.getReservedCpus()) + "/" + rounded(node.getCpus()))
                .column("MEMORY", node -> gibibytes(node.getReservedMemoryMb()) + "/" + gibibytes(node.getMemoryMb()))
                .column("GPUS", NodeText::reservedGpus)
                .column("GPU_MODELS", NodeText::models)
                .column("REASON", Node::getReason);
    }

    public static Table<NodeGpu> gpuTable(Terminal terminal) {
        return new Table<NodeGpu>(terminal)
                .column("NODE", NodeGpu::node)
                .column("GPU", row -> Integer.toString(row.gpu().getIndex()))
                .column("MODEL", row -> row.gpu().getModel())
                .column(
                        "RESERVED",
                        row -> Math.round(row.gpu().getReserved() * 100) + "%",
                        row -> row.gpu().getReserved() == 0 ? Color.GREEN : Color.CYAN)
                .column("BUSY", row -> utilization(row.gpu()))
                .column("MEMORY", row -> memory(row.gpu()))
                .column("HOLDERS", row -> holders(row.gpu()));
    }

    private static String load(Node node) {
        return node.hasLoadAverage() ? String.format(Locale.ROOT, "%.2f", node.getLoadAverage()) : "";
    }

    private static String reservedGpus(Node node) {
        return rounded(node.getGpusList().stream().mapToDouble(Gpu::getReserved).sum()) + "/" + node.getGpusCount();
    }

    private static String models(Node node) {
        return node.getGpusList().stream()
                .collect(groupingBy(Gpu::getModel, LinkedHashMap::new, counting()))
                .entrySet()
                .stream()
                .map(model -> model.getValue() + "x " + model.getKey())
                .collect(joining(", "));
    }

    private static String utilization(Gpu gpu) {
        return gpu.hasUtilizationPercent() ? gpu.getUtilizationPercent() + "%" : "";
    }

    private static String memory(Gpu gpu) {
        if (!gpu.hasMemoryMb()) {
            return "";
        }
        return (gpu.hasUsedMemoryMb() ? gibibytes(gpu.getUsedMemoryMb()) : "-") + "/" + gibibytes(gpu.getMemoryMb());
    }

    private static String holders(Gpu gpu) {
        return gpu.getHoldersList().stream()
                .map(holder -> holder.getJob() + " (" + holder.getUser() + ")")
                .collect(joining(", "));
    }

    private static String gibibytes(long mebibytes) {
        return Text.number(Math.round(mebibytes * 10 / 1024.0) / 10.0) + "G";
    }

    private static String rounded(double amount) {
        return Text.number(Math.round(amount * 100) / 100.0);
    }

    private static Color color(NodeState state) {
        return switch (state) {
            case READY -> Color.GREEN;
            case DRAINING -> Color.YELLOW;
            default -> Color.RED;
        };
    }
}
