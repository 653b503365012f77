package io.berth.scheduling.queue;

import com.google.common.collect.SortedMultiset;
import com.google.common.collect.TreeMultiset;
import io.berth.api.records.Resources;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.requirement.Requirement;

/** What a task asks of a node, whoever's it is and however long it runs. Many lines are of one kind. */
public final class Kind {

    private final SortedMultiset<Long> longestRunsMs = TreeMultiset.create();
    private final Resources needs;
    private final Requirement requirement;
    private long shortestRunMs;

    Kind(Shape shape) {
        this.needs = shape.needs();
        this.requirement = shape.requirement();
    }

    public Resources needs() {
        return needs;
    }

    boolean hasLines() {
        return !longestRunsMs.isEmpty();
    }

    /** The shortest of its lines' longest runs. */
    public long shortestRunMs() {
        return shortestRunMs;
    }

    /** If not, no line of the kind can start a task there now. */
    public boolean fits(Node node) {
        return Fit.exists(needs, node.ledger()) && node.isOpenTo(needs) && isMetBy(node);
    }

    void add(Line line) {

        longestRunsMs.add(line.longestRunMs());
        shortestRunMs = longestRunsMs.elementSet().first();
    }

    void remove(Line line) {

        longestRunsMs.remove(line.longestRunMs());
        shortestRunMs = hasLines() ? longestRunsMs.elementSet().first() : Long.MAX_VALUE;
    }

    boolean isMetBy(Node node) {
        return (needs.getNodeId().isEmpty() || needs.getNodeId().equals(node.id()))
                && node.meets(requirement, needs.getGpuVendor());
    }
}
