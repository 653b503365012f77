package io.berth.cli.output;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.berth.api.Text;
import io.berth.api.v1.Ad;
import io.berth.api.v1.Enforcement;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.GpuHolder;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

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
                .column("POOL", node -> node.getAd().getPool())
                .column("ENFORCES", node -> enforced(node.getEnforcement()))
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
                .column("TEMP", row -> temperature(row.gpu()))
                .column(
                        "CONDITION",
                        row -> row.gpu().getCondition().name(),
                        row -> color(row.gpu().getCondition()))
                .column("HOLDERS", row -> holders(row.gpu()))
                .column("REASON", row -> row.gpu().getReason());
    }

    /** Under Tasch's labels. */
    public static String hardware(Node node) {
        Ad ad = node.getAd();
        List<String> lines = new ArrayList<>();
        lines.add("Node: " + node.getName());
        lines.add("  OS: " + ad.getOs() + " | Arch: " + ad.getArchitecture() + " | Cores: " + ad.getCpuCores()
                + " | Memory: " + ad.getTotalMemoryMb() + "MB | GPUs: " + ad.getGpuCount());
        for (Gpu gpu : node.getGpusList()) {
            String memory = gpu.hasMemoryMb() ? gpu.getMemoryMb() + "MB" : "memory unknown";
            lines.add("  GPU " + gpu.getIndex() + ": " + gpu.getModel() + " (" + memory + ")");
        }
        if (!ad.getCudaVersion().isEmpty()) {
            lines.add("  CUDA: " + ad.getCudaVersion());
        }
        if (!ad.getRocmVersion().isEmpty()) {
            lines.add("  ROCm: " + ad.getRocmVersion());
        }
        if (!ad.getPool().isEmpty()) {
            lines.add("  Pool: " + ad.getPool());
        }
        String enforced = enforced(node.getEnforcement());
        if (!enforced.isEmpty()) {
            lines.add("  Enforces: " + enforced);
        }
        return lines.stream().map(Printable::line).collect(joining("\n"));
    }

    private static String load(Node node) {
        return node.hasLoadAverage() ? String.format(Locale.ROOT, "%.2f", node.getLoadAverage()) : "";
    }

    /** One word, in which each means is followed by what it holds a job to: {@code cgroup1(cpu,kill)+watch(memory)}. */
    private static String enforced(Enforcement enforcement) {
        return Stream.of(
                        Map.entry("cpu", enforcement.getCpu()),
                        Map.entry("memory", enforcement.getMemory()),
                        Map.entry("kill", enforcement.getKill()))
                .filter(limit -> !limit.getValue().isEmpty())
                .collect(groupingBy(Map.Entry::getValue, LinkedHashMap::new, mapping(Map.Entry::getKey, joining(","))))
                .entrySet()
                .stream()
                .map(means -> means.getKey() + "(" + means.getValue() + ")")
                .collect(joining("+"));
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

    private static String temperature(Gpu gpu) {
        return gpu.hasTemperatureCelsius() ? gpu.getTemperatureCelsius() + "C" : "";
    }

    private static String memory(Gpu gpu) {
        if (!gpu.hasMemoryMb() && !gpu.hasUsedMemoryMb()) {
            return "";
        }
        return (gpu.hasUsedMemoryMb() ? gibibytes(gpu.getUsedMemoryMb()) : "-") + "/"
                + (gpu.hasMemoryMb() ? gibibytes(gpu.getMemoryMb()) : "-");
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

    static String gibibytes(long mebibytes) {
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

    private static Color color(Gpu.Condition condition) {
        return switch (condition) {
            case FREE -> Color.GREEN;
            case IDLE, OUTSIDER -> Color.YELLOW;
            case SICK -> Color.RED;
            default -> Color.CYAN;
        };
    }
}
