package io.berth.scheduling.placement;

import com.google.common.collect.Sets;
import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Chooses the cards of a multi-GPU task by how well they are connected. */
final class Wiring {
    private static final int MOST_SETS_COMPARED = 1000;
    private static final int MOST_LINKS_READ = 100_000;

    /** A collective runs at the pace of its slowest link. */
    private static final Comparator<IntSummaryStatistics> STRENGTH =
            Comparator.comparingInt(IntSummaryStatistics::getMin).thenComparingLong(IntSummaryStatistics::getSum);

    private Wiring() {}

    /** The first {@code named} of the cards are taken in any case. Their order is kept, and breaks ties. */
    static List<GpuLedger> best(List<GpuLedger> cards, int named, int count, int strongestLink) {
        List<GpuLedger> best = cards.subList(0, count);
        int mostSets = count < 2 ? 0 : Math.min(MOST_SETS_COMPARED, MOST_LINKS_READ / IntMath.binomial(count, 2));
        if (mostSets < 2 || named >= count || cards.size() == count || strongestLink == 0) {
            return best;
        }
        int considered = cards.size();
        while (IntMath.binomial(considered - named, count - named) > mostSets) {
            considered--;
        }
        IntSummaryStatistics bestLinks = links(best);
        for (Set<GpuLedger> others :
                Sets.combinations(new LinkedHashSet<>(cards.subList(named, considered)), count - named)) {
            if (bestLinks.getMin() == strongestLink) {
                break;
            }
            List<GpuLedger> candidate = new ArrayList<>(cards.subList(0, named));
            candidate.addAll(others);
            IntSummaryStatistics links = links(candidate);
            if (STRENGTH.compare(links, bestLinks) > 0) {
                best = candidate;
                bestLinks = links;
            }
        }
        return best;
    }

    private static IntSummaryStatistics links(List<GpuLedger> cards) {
        IntSummaryStatistics links = new IntSummaryStatistics();
        for (int i = 0; i < cards.size(); i++) {
            for (GpuLedger other : cards.subList(i + 1, cards.size())) {
                links.accept(cards.get(i).linkTo(other));
            }
        }
        return links;
    }
}
