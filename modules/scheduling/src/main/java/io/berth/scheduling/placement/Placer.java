package io.berth.scheduling.placement;

import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** Chooses nodes for a set of tasks: filter, then score. */
public final class Placer {
    public record Placement(Node node, Grant grant) {}

    /** The fullest node first, so that whole nodes stay free for large jobs. */
    private static final Comparator<Placement> NODE_ORDER = Comparator.<Placement>comparingLong(
                    placement -> placement.node().ledger().freeGpuMillionths())
            .thenComparingLong(placement -> placement.node().ledger().freeCpuMillis())
            .thenComparing(placement -> placement.node().name());

    private Placer() {}

    /** Places each of the tasks on a node of its own, or none of them. Reserves nothing. */
    public static List<Placement> place(Resources needs, int tasks, Iterable<Node> nodes, Predicate<Node> suitable) {
        List<Placement> fitting = new ArrayList<>();
        for (Node node : nodes) {
            if (isOpenTo(needs, node) && suitable.test(node)) {
                Fit.find(needs, node.ledger()).ifPresent(grant -> fitting.add(new Placement(node, grant)));
            }
        }
        if (fitting.size() < tasks) {
            return List.of();
        }
        fitting.sort(NODE_ORDER);
        return fitting.subList(0, tasks);
    }

    public static boolean isOpenTo(Resources needs, Node node) {
        return needs.getGpuCount() > 0 ? node.takesGpuWork() : node.takesWork();
    }
}
