package io.berth.scheduling.queue;

import io.berth.scheduling.placement.NodeLedger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The jobs that have a task ready to start, in one line per shape, so that no event costs a pass over all of them. */
public final class WaitQueue {
    private final Map<Shape, Line> linesByShape = new HashMap<>();
    private final TreeMap<Ticket, Line> linesByFirstTicket = new TreeMap<>(Ticket.ORDER);
    private final Set<Line> untried = new LinkedHashSet<>();
    private final Set<Line> readingSamples = new LinkedHashSet<>();
    private final SmallestNeeds smallest = new SmallestNeeds();

    public void add(Ticket ticket) {
        Line line = linesByShape.get(ticket.shape());
        if (line == null) {
            line = open(ticket.shape());
        } else {
            linesByFirstTicket.remove(line.first());
        }
        line.tickets.add(ticket);
        linesByFirstTicket.put(line.first(), line);
    }

    public void remove(Ticket ticket) {
        Line line = linesByShape.get(ticket.shape());
        if (line == null) {
            return;
        }
        linesByFirstTicket.remove(line.first());
        line.tickets.remove(ticket);
        if (line.isEmpty()) {
            close(line);
        } else {
            linesByFirstTicket.put(line.first(), line);
        }
    }

    /** The line whose first ticket comes next after this one, or first of all. */
    public @Nullable Line lineAfter(@Nullable Ticket ticket) {
        Map.Entry<Ticket, Line> next =
                ticket == null ? linesByFirstTicket.firstEntry() : linesByFirstTicket.higherEntry(ticket);
        return next == null ? null : next.getValue();
    }

    /** The lines that may fit a node that has not changed, because they are new or what they read is. */
    public List<Line> takeUntried() {
        List<Line> lines = new ArrayList<>(untried);
        untried.clear();
        return lines;
    }

    public void onSample() {
        untried.addAll(readingSamples);
    }

    public void onAdChanged(String node) {
        linesByShape.values().forEach(line -> line.forgetVerdict(node));
    }

    public boolean anyMayFit(NodeLedger ledger) {
        return smallest.mayFit(ledger);
    }

    private Line open(Shape shape) {
        Line line = new Line(shape);
        linesByShape.put(shape, line);
        untried.add(line);
        smallest.add(shape.needs());
        if (shape.requirement().readsSamples()) {
            readingSamples.add(line);
        }
        return line;
    }

    private void close(Line line) {
        linesByShape.remove(line.shape());
        untried.remove(line);
        readingSamples.remove(line);
        smallest.remove(line.shape().needs());
    }
}
