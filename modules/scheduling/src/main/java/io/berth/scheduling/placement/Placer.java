package io.berth.scheduling.placement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ComparisonChain;
import io.berth.api.Units;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;

/**
 * Chooses nodes for a set of tasks, each on a node of its own, or for none of them. It reserves nothing. Working out a
 * grant is the costly part, so a node is asked for one only if the best that it could score would win. Use it once.
 */
public final class Placer {
    public record Placement(Node node, Grant grant) {}

    /** What the nodes have for the job. */
    public interface Offers {
        boolean isPreferred(Node node);

        /** What the node could grant one task now. Nodes that are alike grant alike, or nothing. */
        Optional<Grant> grant(Node node);

        /** That grant, one on other cards, or nothing, given who is ahead in the queue. */
        Optional<Grant> admit(Node node, Grant grant);
    }

    /** What the job wished for, then what strands least, then the best card, then the fullest node. */
    private record Score(int unmetWishes, long stranded, long cardCost, Node node) implements Comparable<Score> {
        Score on(Node other, int moreUnmetWishes) {
            return new Score(unmetWishes + moreUnmetWishes, stranded, cardCost, other);
        }

        @Override
        public int compareTo(Score other) {
            return ComparisonChain.start()
                    .compare(unmetWishes, other.unmetWishes)
                    .compare(stranded, other.stranded)
                    .compare(cardCost, other.cardCost)
                    .compare(
                            node.ledger().freeGpuMillionths(),
                            other.node.ledger().freeGpuMillionths())
                    .compare(node.ledger().freeCpuMillis(), other.node.ledger().freeCpuMillis())
                    .compare(node.name(), other.node.name())
                    .result();
        }
    }

    private final Packing packing;
    private final Resources needs;
    private final Offers offers;
    private final Shortlist<Score> best;
    private final Map<Node, Grant> grants = new HashMap<>();

    public Placer(Packing packing, Resources needs, int tasks, Offers offers) {
        this.packing = packing;
        this.needs = needs;
        this.offers = offers;
        this.best = new Shortlist<>(tasks);
    }

    public List<Placement> placeAmong(Collection<Node> nodes) {
        nodes.forEach(node -> consider(node, List.of(node)));
        return placements();
    }

    public List<Placement> placeAnywhere(NodeIndex index) {
        for (SortedSet<Node> alike : index.alikeWithRoomFor(needs)) {
            Node first = alike.first();
            if (isSettledBefore(first.ledger())) {
                break;
            }
            consider(first, alike);
        }
        return placements();
    }

    /** Whether nothing but an emptier node is left, and that could not score better in any other way. */
    private boolean isSettledBefore(NodeLedger next) {
        if (!best.isFull()) {
            return false;
        }
        Score last = best.kept().last();
        NodeLedger ledger = last.node().ledger();
        return last.unmetWishes() == leastUnmetWishes()
                && last.stranded() == 0
                && last.cardCost() == leastCardCost()
                && (ledger.freeGpuMillionths() < next.freeGpuMillionths()
                        || ledger.freeCpuMillis() < next.freeCpuMillis());
    }

    private void consider(Node first, Collection<Node> alike) {
        if (!Fit.exists(needs, first.ledger())) {
            return;
        }
        Score bound = bestPossibleOn(first);
        for (Node node : alike) {
            if (!best.wouldTake(bound.on(node, 0))) {
                return;
            }
            // A preferred node outweighs any number of preferred cards.
            int unwanted = offers.isPreferred(node) ? 0 : needs.getGpuCount() + 1;
            Grant grant = best.wouldTake(bound.on(node, unwanted))
                    ? offers.grant(node).orElse(null)
                    : null;
            if (grant != null) {
                bound = score(node, grant);
                offers.admit(node, grant).ifPresent(admitted -> {
                    grants.put(node, admitted);
                    best.offer(score(node, admitted).on(node, unwanted));
                });
            }
        }
    }

    private Score bestPossibleOn(Node node) {
        if (needs.getGpuSlot()) {
            return new Score(leastUnmetWishes(), 0, leastCardCost(), node);
        }
        long gpuMillionths = (long) needs.getGpuCount() * needs.getGpuShareMillionths();
        boolean sizeIsKnown = !needs.getExclusive() && needs.getGpuMemoryMb() == 0;
        return new Score(
                leastUnmetWishes(),
                sizeIsKnown
                        ? packing.strandedMillionths(
                                node.ledger(), gpuMillionths, needs.getCpuMillis(), needs.getMemoryMb())
                        : 0,
                Packing.leastLeftoverMillionths(node.ledger(), needs),
                node);
    }

    private int leastUnmetWishes() {
        return Math.max(0, needs.getGpuCount() - needs.getPreferredGpusCount());
    }

    private long leastCardCost() {
        return needs.getGpuSlot() ? -Units.WHOLE_GPU : 0;
    }

    /** As if the node were preferred. */
    private Score score(Node node, Grant grant) {
        NodeLedger ledger = node.ledger();
        int unmetWishes = 0;
        for (GpuShare share : grant.getGpusList()) {
            unmetWishes += needs.getPreferredGpusList().contains(share.getIndex()) ? 0 : 1;
        }
        if (needs.getGpuSlot()) {
            return new Score(unmetWishes, 0, -ledger.gpu(grant.getGpus(0)).freeMillionths(), node);
        }
        return new Score(
                unmetWishes,
                packing.strandedMillionths(
                        ledger, Holding.gpuMillionths(grant), grant.getCpuMillis(), grant.getMemoryMb()),
                Packing.leftoverMillionths(ledger, grant),
                node);
    }

    private List<Placement> placements() {
        if (!best.isFull()) {
            return List.of();
        }
        List<Placement> placements = new ArrayList<>();
        for (Score score : best.kept()) {
            placements.add(new Placement(score.node(), requireNonNull(grants.get(score.node()))));
        }
        return placements;
    }
}
