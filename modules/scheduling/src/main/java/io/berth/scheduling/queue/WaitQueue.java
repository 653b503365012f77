package io.berth.scheduling.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Table;
import io.berth.scheduling.placement.Node;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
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

    private final Table<String, Integer, Group> groupsByUser = HashBasedTable.create();
    private final GroupOrder order = new GroupOrder();
    private final Kinds kinds = new Kinds();
    private final Predicate<Line> lacksOnlyRoom;
    private Set<Line> untried = new LinkedHashSet<>();
    private int linesReadingSamples;
    private boolean reordered;

    public WaitQueue(Predicate<Line> lacksOnlyRoom) {
        this.lacksOnlyRoom = lacksOnlyRoom;
    }

    /** Returns an equal ticket that shares its line's shape, which is the one to keep. */
    public Ticket add(Ticket ticket) {
        Group group = groupsByUser.row(ticket.user()).computeIfAbsent(ticket.priority(), priority -> new Group());

        Line line = lines.get(new Key(ticket));
        if (line == null) {
            group.add(open(ticket));
            order.onChange(group);
            reordered = true;
            return ticket;
        }
        Ticket shared = new Ticket(ticket.job(), line.user(), ticket.priority(), ticket.readyTime(), line.shape());
        if (Ticket.OLDEST_FIRST.compare(shared, line.first()) < 0) {
            group.remove(line);
            line.add(shared);
            group.add(line);
            order.onChange(group);
            reordered = true;
        } else {
            line.add(shared);
        }
        return shared;
    }

    public void remove(Ticket ticket) {
        Line line = lineOf(ticket);
        Group group = requireNonNull(groupsByUser.get(ticket.user(), ticket.priority()));
        reordered |= line.first().job() == ticket.job();
        group.remove(line);
        line.remove(ticket);
        if (line.isEmpty()) {
            close(new Key(ticket), line);
        } else {
            group.add(line);
        }
        order.onChange(group);
        if (group.lines().isEmpty()) {
            groupsByUser.remove(ticket.user(), ticket.priority());
        }
    }

    public Line lineOf(Ticket ticket) {
        return requireNonNull(lines.get(new Key(ticket)), "the ticket is not in the queue");
    }

    /** It ends the last such walk. */
    public QueueWalk walk(Ranking ranking) {
        return new QueueWalk(ranking, order.bestFirst(ranking));
    }

    public QueueWalk walkOf(String user, Ranking ranking) {
        GroupOrder own = new GroupOrder();
        groupsByUser.row(user).values().forEach(own::onChange);
        return new QueueWalk(ranking, own.bestFirst(ranking));
    }

    /** Every ticket, in no order. For answering people, never for scheduling. */
    public Stream<Ticket> tickets() {
        return lines.values().stream().flatMap(line -> line.tickets().stream());
    }

    /** Whether no other job of the ticket's user has waited longer, leaving out those that no rank would help. */
    public boolean isOldestOfItsUser(Ticket ticket) {
        for (Group group : groupsByUser.row(ticket.user()).values()) {
            if (Iterables.any(group.lines().subList(0, group.positionOf(ticket)), lacksOnlyRoom::test)) {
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

    /** Whether a node's new sample may let a job start there. */
    public boolean readsSamples() {
        return linesReadingSamples > 0;
    }

    public void onTaskEnded(String user) {
        groupsByUser.row(user).values().forEach(order::onChange);
    }

    public void onRoomUnderCap(String user) {
        groupsByUser.row(user).values().forEach(group -> untried.addAll(group.lines()));
    }

    /** Shows the test each kind that is small enough for the node, until one passes it. Returns whether one did. */
    public boolean anyKindSmallEnough(Node node, Predicate<Kind> test) {
        return kinds.anySmallEnough(node, test);
    }

    private Line open(Ticket ticket) {
        Line line = kinds.open(ticket);
        lines.put(new Key(ticket), line);
        untried.add(line);
        linesReadingSamples += line.shape().readsSamples() ? 1 : 0;
        return line;
    }

    private void close(Key key, Line line) {
        lines.remove(key);
        untried.remove(line);
        kinds.close(line);
        linesReadingSamples -= line.shape().readsSamples() ? 1 : 0;
    }
}
