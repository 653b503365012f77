package io.berth.scheduling.explain;

import static io.berth.api.Text.count;
import static java.util.stream.Collectors.joining;

import io.berth.api.Text;
import io.berth.api.Units;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.Resources;
import io.berth.config.Sizes;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.requirement.Requirement;
import io.berth.scheduling.requirement.Requirements;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Why a job would not fit even if every node were idle. */
public final class Misfit {
    private static final int NAMED = 8;

    private Misfit() {}

    public static Stream<Node> capable(Line line, Collection<Node> nodes) {
        return nodes.stream()
                .filter(node ->
                        line.accepts(node) && node.fitsIfIdle(line.shape().needs()));
    }

    /** The capable nodes, and those that would be had they not turned the job away. */
    public static Stream<Node> matching(Line line, Collection<Node> nodes) {
        return nodes.stream()
                .filter(node ->
                        line.matches(node) && node.fitsIfIdle(line.shape().needs()));
    }

    public static Optional<String> of(Line line, Collection<Node> nodes) {
        int tasks = line.shape().tasksAtOnce();
        long capable = matching(line, nodes).limit(tasks).count();
        if (capable == tasks) {
            return Optional.empty();
        }
        if (nodes.isEmpty()) {
            return Optional.of("fits no node: none has joined yet");
        }
        if (capable > 0) {
            return Optional.of("fits too few nodes: needs " + tasks + ", and only " + capable + " could take it");
        }
        List<Node> matching = nodes.stream().filter(line::matches).toList();
        if (nodes.stream().noneMatch(node -> isAllowedByPin(line.shape().needs(), node))) {
            return Optional.of("fits no node: it must run on the node where it was submitted, which has no worker");
        }
        if (matching.isEmpty() && nodes.stream().anyMatch(line::meetsRequirement)) {
            return Optional.of(
                    "fits no node: only pilots could take it, and they end too soon or do not serve its owner");
        }
        if (matching.isEmpty()) {
            return Optional.of("fits no node: the requirement "
                    + Text.abbreviate(line.shape().requirement().text(), 200) + " is met by 0 of "
                    + count(nodes.size(), "node"));
        }
        String largest = matching.size() < nodes.size() ? "the largest matching node" : "the largest node";
        return Optional.of("fits no node: " + tooLarge(line.shape().needs(), matching, largest));
    }

    /** A sentence for each clause of the requirement. */
    public static List<String> clauses(Requirement requirement, Collection<Node> nodes) {
        return Requirements.clauses(requirement).stream()
                .map(clause -> {
                    List<Node> failing = nodes.stream()
                            .filter(node -> !clause.matches(node.ad()))
                            .toList();
                    return clause.text() + " fails on " + failing.size() + " of " + count(nodes.size(), "node")
                            + (failing.isEmpty()
                                    ? ""
                                    : ": " + some(failing.stream().map(Node::name)));
                })
                .toList();
    }

    private static boolean isAllowedByPin(Resources needs, Node node) {
        return needs.getNodeId().isEmpty()
                || needs.getNodeId().equals(node.ledger().offer().getId());
    }

    /** For nodes of which none is large enough. */
    public static String tooLarge(Resources needs, List<Node> nodes, String largest) {
        long cards = most(nodes, node -> node.ledger().gpus().size());
        if (needs.getGpuCount() > cards) {
            return "needs " + Wants.gpus(needs) + ", and " + largest + " has " + (cards == 0 ? "0 GPUs" : cards);
        }
        Resources gpusAlone = needs.toBuilder().clearCpuMillis().clearMemoryMb().build();
        if (nodes.stream().allMatch(node -> !node.fitsIfIdle(gpusAlone))) {
            return "needs " + Wants.gpus(needs) + ", and " + unsuitableGpus(needs, nodes, largest);
        }
        long cpuMillis = most(nodes, node -> node.ledger().offer().getCpuMillis());
        if (needs.getCpuMillis() > cpuMillis) {
            return "needs " + Wants.cpus(needs) + ", and " + largest + " has " + Text.number(Units.cpus(cpuMillis));
        }
        long memoryMb = most(nodes, node -> node.ledger().offer().getMemoryMb());
        if (needs.getMemoryMb() > memoryMb) {
            return "needs " + Wants.memory(needs) + ", and " + largest + " has " + Sizes.formatMebibytes(memoryMb);
        }
        return "no one node has " + Wants.gpus(needs) + ", " + Wants.cpus(needs) + " and " + Wants.memory(needs);
    }

    private static String unsuitableGpus(Resources needs, List<Node> nodes, String largest) {
        if (!ofCards(nodes, GpuDevice::getIndex).toList().containsAll(needs.getForcedGpusList())) {
            return "the GPUs on offer are " + some(ofCards(nodes, gpu -> Integer.toString(gpu.getIndex())));
        }
        int memoryMb =
                ofCards(nodes, GpuDevice::getMemoryMb).max(Integer::compare).orElse(0);
        if (needs.getGpuMemoryMb() > memoryMb) {
            return memoryMb == 0
                    ? "no GPU's memory is known"
                    : "the largest GPU has " + Sizes.formatMebibytes(memoryMb);
        }
        if (needs.getGpuSlot() && ofCards(nodes, GpuDevice::getSlots).allMatch(slots -> slots == 0)) {
            return "gpu_slots gives no GPU a slot";
        }
        long suitable = most(
                nodes,
                node -> node.ledger().gpus().stream()
                        .filter(gpu -> gpu.suits(needs))
                        .count());
        if (suitable >= needs.getGpuCount()) {
            return "they must be of one vendor; the models are " + some(ofCards(nodes, GpuDevice::getModel));
        }
        return largest + " has " + (suitable == 0 ? "none" : suitable + " of those") + "; the models are "
                + some(ofCards(nodes, GpuDevice::getModel));
    }

    private static <T> Stream<T> ofCards(List<Node> nodes, Function<GpuDevice, T> trait) {
        return nodes.stream()
                .flatMap(node -> node.ledger().offer().getGpusList().stream())
                .map(trait)
                .distinct();
    }

    private static String some(Stream<String> names) {
        List<String> all = names.toList();
        return all.stream().limit(NAMED).collect(joining(", "))
                + (all.size() > NAMED ? " and " + (all.size() - NAMED) + " more" : "");
    }

    private static long most(List<Node> nodes, ToLongFunction<Node> amount) {
        return nodes.stream().mapToLong(amount).max().orElse(0);
    }
}
