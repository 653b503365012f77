package io.berth.scheduling.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Table;
import io.berth.scheduling.placement.NodeLedger;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The jobs that have a task ready to start, in lines, so that no event costs a pass over all of them. */
public final class WaitQueue {
    private record Key(String user, int priority, Shape shape) {
        Key(Ticket ticket) {
            this(ticket.user(), ticket.priority(), ticket.shape());
        }
    }

    private final Map<Key, Line> lines = new HashMap<>();

    /** By user and priority; within each, the lines by their first tickets. */
    private final Table<String, Integer, TreeMap<Ticket, Line>> groups = HashBasedTable.create();

    private final Set<Line> readingSamples = new LinkedHashSet<>();
    private final SmallestNeeds smallest = new SmallestNeeds();
    private final Predicate<Line> lacksOnlyRoom;
    private Set<Line> untried = new LinkedHashSet<>();
    private boolean reordered;

    public WaitQueue(Predicate<Line> lacksOnlyRoom) {
        this.lacksOnlyRoom = lacksOnlyRoom;
    }

    public void add(Ticket ticket) {
        TreeMap<Ticket, Line> group = groups.row(ticket.user())
                .computeIfAbsent(ticket.priority(), priority -> new TreeMap<>(Ticket.OLDEST_FIRST));
        Line line = lines.get(new Key(ticket));
        if (line == null) {
            line = open(ticket);
        } else {
            group.remove(line.first());
            line.tickets.add(ticket);
        }
        group.put(line.first(), line);
        reordered |= line.first().job() == ticket.job();
    }

    public void remove(Ticket ticket) {
        Line line = lineOf(ticket);
        TreeMap<Ticket, Line> group = requireNonNull(groups.get(ticket.user(), ticket.priority()));
        reordered |= line.first().job() == ticket.job();
        group.remove(line.first());
        line.tickets.remove(ticket);
        if (line.isEmpty()) {
            close(new Key(ticket), line);
        } else {
            group.put(line.first(), line);
        }
        if (group.isEmpty()) {
            groups.remove(ticket.user(), ticket.priority());
        }
    }

    public Line lineOf(Ticket ticket) {
        return requireNonNull(lines.get(new Key(ticket)), "the ticket is not in the queue");
    }

    public QueueWalk walk(Ranking ranking) {
        return QueueWalk.overGroups(groups.values(), ranking);
    }

    public QueueWalk walkOf(String user, Ranking ranking) {
        return QueueWalk.overGroups(groups.row(user).values(), ranking);
    }

    /** Every ticket, in no order. For answering people, never for scheduling. */
    public Stream<Ticket> tickets() {
        return lines.values().stream().flatMap(line -> line.tickets.stream());
    }

    /** Whether no other job of the ticket's user has waited longer, leaving out those that no rank would help. */
    public boolean isOldestOfItsUser(Ticket ticket) {
        for (TreeMap<Ticket, Line> group : groups.row(ticket.user()).values()) {
            // A stream would first count the view, which is a pass over it.
            if (Iterables.any(group.headMap(ticket).values(), lacksOnlyRoom::test)) {
                return false;
            }
        }
        return true;
    }

    /** The lines that may fit a node that has not changed: new ones, and those that something else held back. */
    public Set<Line> takeUntried() {
        Set<Line> taken = untried;
        untried = new LinkedHashSet<>();
        return taken;
    }

    /** Whether the first job of any line has changed since the last call. */
    public boolean takeReordered() {
        boolean was = reordered;
        reordered = false;
        return was;
    }

    public void onSample() {
        untried.addAll(readingSamples);
    }

    public void onRoomUnderCap(String user) {
        groups.row(user).values().forEach(group -> untried.addAll(group.values()));
    }

    public void onAdChanged(String node) {
        lines.values().forEach(line -> line.forgetVerdict(node));
    }

    public void onAdsChanged() {
        lines.values().forEach(Line::forgetVerdicts);
    }

    public boolean anyMayFit(NodeLedger ledger) {
        return smallest.mayFit(ledger);
    }

    private Line open(Ticket ticket) {
        Line line = new Line(ticket);
        lines.put(new Key(ticket), line);
        untried.add(line);
        smallest.add(line.shape().needs());
        if (line.shape().requirement().readsSamples()) {
            readingSamples.add(line);
        }
        return line;
    }

    private void close(Key key, Line line) {
        lines.remove(key);
        untried.remove(line);
        readingSamples.remove(line);
        smallest.remove(line.shape().needs());
    }
}
