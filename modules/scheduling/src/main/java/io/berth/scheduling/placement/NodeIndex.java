package io.berth.scheduling.placement;

import io.berth.api.Units;
import io.berth.api.records.Resources;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;

/** The nodes that take work, filed by their state so that no search visits them all. It must be told of every change. */
public final class NodeIndex {
    /** All that decides whether a job could run on the node once it is vacated, but for what a requirement reads. */
    private record Terms(boolean takesWork, String gpuProblem, NodeLedger vacated, int secondsLeft) {
        Terms(Node node) {
            this(
                    node.takesWork(),
                    node.sample().getGpuProblem(),
                    node.vacatedLedger(),
                    node.sample().hasSecondsLeft() ? node.sample().getSecondsLeft() : -1);
        }
    }

    private final Map<Node, Terms> terms = new HashMap<>();
    private final Set<Node> changed = new LinkedHashSet<>();
    private final Filing<Likeness> byLikeness = new Filing<>(Likeness::of, List.of());

    /** By a number of whole cards, which is 0 or a power of two so that there are few to keep up. */
    private final Map<Integer, Filing<Earliest>> byEarliest = new HashMap<>();

    private long edition;

    public void onChange(Node node) {
        changed.add(node);
    }

    public void remove(Node node) {
        changed.remove(node);
        terms.remove(node);
        byLikeness.remove(node);
        byEarliest.values().forEach(filing -> filing.remove(node));
        edition++;
    }

    /** While it stays the same, so do the nodes that any job could wait for. Starts and ends do not change it. */
    public long edition() {
        catchUp();
        return edition;
    }

    /**
     * Groups of nodes that a task fits and leaves alike, each by name. Those with the fewest free GPUs, and then CPUs,
     * come first. Only nodes that lack room are left out, though not all of those.
     */
    public Collection<SortedSet<Node>> alikeWithRoomFor(Resources needs) {
        catchUp();
        return byLikeness.groups().tailMap(Likeness.leastFor(needs)).values();
    }

    /** Those that may soonest have room come first, and equals by name. */
    public SortedMap<Earliest, SortedSet<Node>> byEarliestFor(Resources needs) {
        catchUp();
        int wholeCards = needs.getGpuShareMillionths() == Units.WHOLE_GPU ? needs.getGpuCount() : 0;
        return byEarliest
                .computeIfAbsent(
                        Integer.highestOneBit(wholeCards),
                        cards -> new Filing<>(ledger -> Earliest.of(ledger, cards), terms.keySet()))
                .groups();
    }

    private void catchUp() {
        if (changed.isEmpty()) {
            return;
        }
        for (Iterator<Node> nodes = changed.iterator(); nodes.hasNext(); nodes.remove()) {
            Node node = nodes.next();
            Terms latest = new Terms(node);
            edition += latest.equals(terms.put(node, latest)) ? 0 : 1;
            byLikeness.onChange(node);
            byEarliest.values().forEach(filing -> filing.onChange(node));
        }
    }
}
