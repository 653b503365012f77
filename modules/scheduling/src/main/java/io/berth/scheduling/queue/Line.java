package io.berth.scheduling.queue;

import io.berth.scheduling.placement.Node;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** The waiting jobs of one shape, in order. Only the first need ever be tried. */
public final class Line {
    private final Shape shape;
    private final Map<String, Boolean> verdictByNode = new HashMap<>();
    final TreeSet<Ticket> tickets = new TreeSet<>(Ticket.ORDER);

    Line(Shape shape) {
        this.shape = shape;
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

    public boolean accepts(Node node) {
        if (shape.requirement().readsSamples()) {
            return shape.requirement().matches(node.ad());
        }
        return verdictByNode.computeIfAbsent(
                node.name(), name -> shape.requirement().matches(node.ad()));
    }

    void forgetVerdict(String node) {
        verdictByNode.remove(node);
    }
}
