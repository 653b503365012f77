package io.berth.scheduling.queue;

import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One user's lines of one priority, in the order of their first jobs, which no ranking changes. */
final class Group {
    private final TreeMap<Ticket, Line> lines = new TreeMap<>(Ticket.OLDEST_FIRST);
    private @Nullable Ticket first;

    /** A line's first job must not change while it is here. */
    void add(Line line) {
        lines.put(line.first(), line);
        first = lines.firstKey();
    }

    void remove(Line line) {
        lines.remove(line.first());
        first = lines.isEmpty() ? null : lines.firstKey();
    }

    /** Null if it is empty. */
    @Nullable
    Ticket first() {
        return first;
    }

    Iterable<Line> before(Ticket ticket) {
        return lines.headMap(ticket).values();
    }

    /** Null is before all. */
    Iterable<Line> after(@Nullable Ticket ticket) {
        return ticket == null ? lines.values() : lines.tailMap(ticket, false).values();
    }
}
