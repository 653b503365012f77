package io.berth.cli.output;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.berth.api.Text;
import io.berth.api.v1.Ad;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.GpuHolder;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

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
                        row -> percent(row.gpu().getReserved()),
                        row -> row.gpu().getReserved() == 0 ? Color.GREEN : Color.CYAN)
                .column("BUSY", row -> utilization(row.gpu()))
                .column("MEMORY", row -> memory(row.gpu()))
                .column("HOLDERS", row -> holders(row.gpu()));
    }

    /** Under Tasch's labels. */
    public static String hardware(Node node) {
        Ad ad = node.getAd();
        List<String> lines = new ArrayList<>();
        lines.add("Node: " + node.getName());
        lines.add("  OS: " + ad.getOs() + " | Arch: " + ad.getArchitecture() + " | Cores: " + ad.getCpuCores()
                + " | Memory: " + ad.getTotalMemoryMb() + "MB | GPUs: " + ad.getGpuCount());
        for (Gpu gpu : node.getGpusList()) {
            lines.add("  GPU " + gpu.getIndex() + ": " + gpu.getModel() + " (" + gpu.getMemoryMb() + "MB)");
        }
        if (!ad.getCudaVersion().isEmpty()) {
            lines.add("  CUDA: " + ad.getCudaVersion());
        }
        if (!ad.getRocmVersion().isEmpty()) {
            lines.add("  ROCm: " + ad.getRocmVersion());
        }
        return lines.stream().map(Printable::line).collect(joining("\n"));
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

    /** One entry for each job, since an array may have many tasks on a card. */
    private static String holders(Gpu gpu) {
        return gpu.getHoldersList().stream()
                .collect(groupingBy(GpuHolder::getJob, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(NodeText::holdersOfOneJob)
                .collect(joining(", "));
    }

    private static String holdersOfOneJob(List<GpuHolder> holders) {
        GpuHolder first = holders.get(0);
        StringJoiner detail = new StringJoiner(", ", " (", ")").add(first.getUser());
        if (holders.size() > 1) {
            detail.add(Text.count(holders.size(), "task"));
        }
        double share = holders.stream().mapToDouble(GpuHolder::getShare).sum();
        if (share > 0 && share < 1) {
            detail.add(percent(share));
        }
        return first.getJob() + detail;
    }

    private static String percent(double share) {
        return Math.round(share * 100) + "%";
    }

    private static String gibibytes(long mebibytes) {
        return Text.number(Math.round(mebibytes * 10 / 1024.0) / 10.0) + "G";
    }

    static String rounded(double amount) {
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
