package io.berth.scheduling.placement;

import com.google.common.collect.Ordering;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Chooses nodes for a set of tasks: filter, then score. */
public final class Placer {
    public record Placement(Node node, Grant grant) {}

    private record Scored(Placement placement, int unmetWishes, long stranded, long cardCost, NodeLedger ledger) {}

    /** What the job wished for, then what strands least, then the best card, then the fullest node. */
    private static final Comparator<Scored> BEST_FIRST = Comparator.comparingInt(Scored::unmetWishes)
            .thenComparingLong(Scored::stranded)
            .thenComparingLong(Scored::cardCost)
            .thenComparingLong(scored -> scored.ledger().freeGpuMillionths())
            .thenComparingLong(scored -> scored.ledger().freeCpuMillis())
            .thenComparing(scored -> scored.placement().node().name());

    private final Packing packing;

    public Placer(Packing packing) {
        this.packing = packing;
    }

    /**
     * Places each of the tasks on a node of its own, or none of them. Reserves nothing.
     *
     * @param offer what a node may grant one task now, if anything
     */
    public List<Placement> place(
            Resources needs,
            int tasks,
            Iterable<Node> nodes,
            Function<Node, Optional<Grant>> offer,
            Predicate<Node> preferred) {
        List<Scored> fitting = new ArrayList<>();
        for (Node node : nodes) {
            offer.apply(node).ifPresent(grant -> fitting.add(score(needs, node, grant, preferred.test(node))));
        }
        if (fitting.size() < tasks) {
            return List.of();
        }
        return Ordering.from(BEST_FIRST).leastOf(fitting, tasks).stream()
                .map(Scored::placement)
                .toList();
    }

    private Scored score(Resources needs, Node node, Grant grant, boolean preferred) {
        NodeLedger ledger = node.ledger();
        // A preferred node outweighs any number of preferred cards.
        int unmetWishes = preferred ? 0 : grant.getGpusCount() + 1;
        for (GpuShare share : grant.getGpusList()) {
            unmetWishes += needs.getPreferredGpusList().contains(share.getIndex()) ? 0 : 1;
        }
        Placement placement = new Placement(node, grant);
        if (needs.getGpuSlot()) {
            return new Scored(
                    placement, unmetWishes, 0, -ledger.gpu(grant.getGpus(0)).freeMillionths(), ledger);
        }
        return new Scored(
                placement,
                unmetWishes,
                packing.strandedMillionths(ledger, grant),
                Packing.leftoverMillionths(ledger, grant),
                ledger);
    }
}
