package io.berth.scheduling.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Visits lines in the order of their first jobs, sorting no more of them than it visits. Starting a task changes its
 * user's rank, but only for the worse, so a cursor is ranked again when it comes up and put back if it has slipped.
 */
public final class QueueWalk {
    /** A place in some lines that are in order. It is ranked no worse than the next of them. */
    private abstract static class Cursor implements Comparable<Cursor> {
        Ticket ticket;
        double rank;

        /** It and those before it have been passed over. */
        @Nullable
        Ticket skipped;

        Cursor(Ticket ticket, Ranking ranking) {
            this.ticket = ticket;
            this.rank = ranking.of(ticket);
        }

        abstract Iterable<Line> remaining();

        @Nullable
        Line next(Predicate<Line> wanted) {
            for (Line line : remaining()) {
                if (wanted.test(line)) {
                    return line;
                }
                skipped = line.first();
            }
            return null;
        }

        @Override
        public int compareTo(Cursor other) {
            return Ranking.compare(rank, ticket, other.rank, other.ticket);
        }
    }

    private final Ranking ranking;
    private final PriorityQueue<Cursor> cursors;

    /** Each gets its cursor only when it might hold the best line. */
    private final PeekingIterator<GroupOrder.Entry> furtherGroups;

    private QueueWalk(Ranking ranking, List<Cursor> cursors, Iterator<GroupOrder.Entry> furtherGroups) {
        this.ranking = ranking;
        this.cursors = new PriorityQueue<>(cursors);
        this.furtherGroups = Iterators.peekingIterator(furtherGroups);
    }

    static QueueWalk overAll(GroupOrder order, Ranking ranking) {
        return new QueueWalk(ranking, List.of(), order.bestFirst(ranking));
    }

    static QueueWalk overGroups(Collection<Group> groups, Ranking ranking) {
        QueueWalk walk = new QueueWalk(ranking, List.of(), Collections.emptyIterator());
        groups.forEach(walk::add);
        return walk;
    }

    public static QueueWalk over(Collection<Line> lines, Ranking ranking) {
        List<Cursor> cursors = new ArrayList<>(lines.size());
        for (Line line : lines) {
            cursors.add(new Cursor(line.first(), ranking) {
                @Override
                Iterable<Line> remaining() {
                    return skipped != null || line.isEmpty() ? List.of() : List.of(line);
                }
            });
        }
        return new QueueWalk(ranking, cursors, Collections.emptyIterator());
    }

    /** The best line that has not been skipped. The same one comes again for as long as it stays the best. */
    public @Nullable Line best() {
        return best(line -> true);
    }

    /** The same, but it skips unranked what is not wanted. That may be before its turn, so a no must be final. */
    public @Nullable Line best(Predicate<Line> wanted) {
        for (Cursor cursor = front(); cursor != null; cursor = front()) {
            Line line = cursor.next(wanted);
            if (line != null && line.first().job() == cursor.ticket.job() && ranking.of(cursor.ticket) == cursor.rank) {
                return line;
            }
            cursors.remove();
            if (line != null) {
                cursor.ticket = line.first();
                cursor.rank = ranking.of(cursor.ticket);
                cursors.add(cursor);
            }
        }
        return null;
    }

    /** Passes over the line that {@link #best} has just returned. */
    public void skip() {
        Cursor cursor = cursors.element();
        cursor.skipped = cursor.ticket;
    }

    private @Nullable Cursor front() {
        while (furtherGroups.hasNext()
                && (cursors.isEmpty() || requireNonNull(furtherGroups.peek()).floor() <= cursors.element().rank)) {
            add(requireNonNull(furtherGroups.next()).group());
        }
        return cursors.peek();
    }

    private void add(Group group) {
        Ticket first = group.first();
        if (first != null) {
            cursors.add(new Cursor(first, ranking) {
                @Override
                Iterable<Line> remaining() {
                    return group.after(skipped);
                }
            });
        }
    }
}
