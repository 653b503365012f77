package io.berth.scheduling;

import static io.berth.api.Text.count;

import io.berth.api.Text;
import io.berth.api.Units;
import io.berth.api.records.Resources;
import io.berth.config.Sizes;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeLedger;
import io.berth.scheduling.placement.Placer;
import io.berth.scheduling.queue.Shape;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** Says why a shape waits, in a sentence with the numbers. Worked out on demand, so it is never stale. */
final class WaitReasons {
    private WaitReasons() {}

    static String of(Shape shape, Collection<Node> nodes) {
        return neverFits(shape, nodes).orElseGet(() -> busy(shape, capable(shape, matching(shape, nodes))));
    }

    /** Present if the job would not fit even if every node were idle. */
    static Optional<String> neverFits(Shape shape, Collection<Node> nodes) {
        if (nodes.isEmpty()) {
            return Optional.of("no node has joined yet");
        }
        List<Node> matching = matching(shape, nodes);
        if (matching.isEmpty()) {
            return Optional.of("fits no node: the requirement "
                    + Text.abbreviate(shape.requirement().text(), 200) + " is met by 0 of "
                    + count(nodes.size(), "node"));
        }
        int capable = capable(shape, matching).size();
        if (capable == 0) {
            String largest = matching.size() < nodes.size() ? "the largest matching node" : "the largest node";
            return Optional.of("fits no node: " + tooLarge(shape.needs(), matching, largest));
        }
        if (capable < shape.tasksAtOnce()) {
            return Optional.of(
                    "needs " + count(shape.tasksAtOnce(), "node") + ", and only " + capable + " could take it");
        }
        return Optional.empty();
    }

    private static String tooLarge(Resources needs, List<Node> nodes, String largest) {
        long gpus = most(nodes, node -> node.ledger().gpus().size());
        if (needs.getGpuCount() > gpus) {
            return "needs " + count(needs.getGpuCount(), "GPU") + ", and " + largest + " has " + gpus;
        }
        long cpuMillis = most(nodes, node -> node.ledger().offer().getCpuMillis());
        if (needs.getCpuMillis() > cpuMillis) {
            return "needs " + cpus(needs) + ", and " + largest + " has " + Text.number(Units.cpus(cpuMillis));
        }
        long memoryMb = most(nodes, node -> node.ledger().offer().getMemoryMb());
        if (needs.getMemoryMb() > memoryMb) {
            return "needs " + memory(needs) + ", and " + largest + " has " + Sizes.formatMebibytes(memoryMb);
        }
        return "no one node has " + count(needs.getGpuCount(), "GPU") + ", " + cpus(needs) + " and " + memory(needs);
    }

    private static String busy(Shape shape, List<Node> capable) {
        Resources needs = shape.needs();
        Optional<Node> nearest = capable.stream()
                .filter(node -> Placer.isOpenTo(needs, node))
                .min(Comparator.<Node>comparingInt(
                                node -> shortfalls(needs, node.ledger()).size())
                        .thenComparingLong(node -> -node.ledger().freeGpuMillionths()));
        if (nearest.isEmpty()) {
            return "waiting for " + capable.get(0).name() + ": "
                    + capable.get(0).trouble();
        }
        List<String> shortfalls = shortfalls(needs, nearest.get().ledger());
        if (shortfalls.isEmpty()) {
            return shape.tasksAtOnce() > 1
                    ? "waiting for " + count(shape.tasksAtOnce(), "node") + " to have room at once"
                    : "about to start";
        }
        String others = capable.size() > 1 ? ", the nearest of " + capable.size() + " nodes that could take it" : "";
        return "waiting for " + String.join(" and ", shortfalls) + " on "
                + nearest.get().name() + others;
    }

    private static List<String> shortfalls(Resources needs, NodeLedger ledger) {
        List<String> shortfalls = new ArrayList<>();
        int freeCards = Fit.cardsWithRoom(needs, ledger).size();
        if (freeCards < needs.getGpuCount()) {
            shortfalls.add(count(needs.getGpuCount(), "GPU") + " (" + freeCards + " of "
                    + ledger.gpus().size() + " free)");
        }
        if (Fit.lacksCpus(needs, ledger)) {
            shortfalls.add(cpus(needs) + " (" + Text.number(Units.cpus(Math.max(0, ledger.freeCpuMillis()))) + " of "
                    + Text.number(Units.cpus(ledger.offer().getCpuMillis())) + " free)");
        }
        if (Fit.lacksMemory(needs, ledger)) {
            shortfalls.add(memory(needs) + " (" + Sizes.formatMebibytes(Math.max(0, ledger.freeMemoryMb())) + " of "
                    + Sizes.formatMebibytes(ledger.offer().getMemoryMb()) + " free)");
        }
        return shortfalls;
    }

    private static List<Node> matching(Shape shape, Collection<Node> nodes) {
        return nodes.stream()
                .filter(node -> shape.requirement().matches(node.ad()))
                .toList();
    }

    private static List<Node> capable(Shape shape, List<Node> nodes) {
        return nodes.stream()
                .filter(node -> Fit.find(
                                shape.needs(), new NodeLedger(node.ledger().offer()))
                        .isPresent())
                .toList();
    }

    private static long most(List<Node> nodes, ToLongFunction<Node> amount) {
        return nodes.stream().mapToLong(amount).max().orElse(0);
    }

    private static String cpus(Resources needs) {
        return count(Units.cpus(needs.getCpuMillis()), "CPU");
    }

    private static String memory(Resources needs) {
        return Sizes.formatMebibytes(needs.getMemoryMb()) + " of memory";
    }
}
