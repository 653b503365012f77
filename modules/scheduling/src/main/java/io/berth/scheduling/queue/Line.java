package io.berth.scheduling.queue;

import io.berth.scheduling.placement.Node;
import io.berth.scheduling.requirement.Requirement;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** One user's waiting jobs of one priority and shape, oldest first. Only the first need ever be tried. */
public final class Line {
    private final String user;
    private final Shape shape;
    private final Map<String, Boolean> verdictByNode = new HashMap<>();
    final TreeSet<Ticket> tickets = new TreeSet<>(Ticket.OLDEST_FIRST);

    public Line(Ticket first) {
        this.user = first.user();
        this.shape = first.shape();
        tickets.add(first);
    }

    public String user() {
        return user;
    }

    public Shape shape() {
        return shape;
    }

    public boolean isEmpty() {
        return tickets.isEmpty();
    }

    public Ticket first() {
        return tickets.first();
    }

    /** Whether the node is one that the job may run on, however busy it is. */
    public boolean accepts(Node node) {
        return !shape.excludedNodeIds().contains(node.id()) && matches(node);
    }

    /** The same, but for the nodes that have turned the job away. */
    public boolean matches(Node node) {
        String pinned = shape.needs().getNodeId();
        if (!pinned.isEmpty() && !pinned.equals(node.id())) {
            return false;
        }
        Requirement requirement = shape.requirement();
        if (requirement.text().isEmpty() || requirement.readsSamples()) {
            return requirement.matches(node.ad());
        }
        return verdictByNode.computeIfAbsent(node.name(), name -> requirement.matches(node.ad()));
    }

    public boolean prefers(Node node) {
        return shape.preference().matches(node.ad());
    }

    void forgetVerdict(String node) {
        verdictByNode.remove(node);
    }
}
