package io.berth.scheduling.queue;

import com.google.common.collect.Iterators;
import io.berth.scheduling.fairshare.UsageAccount;
import java.util.Iterator;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Visits lines in the order of their first jobs, sorting no more of them than it visits. Starting a task changes its
 * user's rank, but only for the worse, so a cursor is ranked again when it comes up and put back if it has slipped.
 */
public final class QueueWalk {
    /** A place among some lines that are in order. It is ranked no worse than the next of them. */
    private abstract class Cursor implements Comparable<Cursor> {
        final UsageAccount account;
        Ticket ticket;
        double rank;
        boolean skipped;

        Cursor(Ticket ticket, UsageAccount account) {
            this.account = account;
            this.ticket = ticket;
            this.rank = ranking.of(ticket, account);
        }

        abstract @Nullable Line next(Predicate<Line> wanted);

        @Override
        public int compareTo(Cursor other) {
            return Ranking.compare(rank, ticket, other.rank, other.ticket);
        }
    }

    private final class GroupCursor extends Cursor {
        private final Group group;

        GroupCursor(GroupOrder.Entry entry, Line line) {
            super(line.first(), entry.account());
            this.group = entry.group();
        }

        @Override
        @Nullable
        Line next(Predicate<Line> wanted) {
            return group.find(group.positionOf(ticket) + (skipped ? 1 : 0), mostGpuMillionths, wanted);
        }
    }

    private final class LineCursor extends Cursor {
        private final Line line;

        LineCursor(Line line) {
            super(line.first(), ranking.accounts().of(line.user()));
            this.line = line;
        }

        @Override
        @Nullable
        Line next(Predicate<Line> wanted) {
            return skipped || line.isEmpty() || !wanted.test(line) ? null : line;
        }
    }

    private final Ranking ranking;
    private final PriorityQueue<Cursor> cursors = new PriorityQueue<>();

    /** Each gets its cursor only when it might hold the best line. */
    private final Iterator<GroupOrder.Entry> furtherGroups;

    private GroupOrder.@Nullable Entry nextGroup;
    private long mostGpuMillionths = Long.MAX_VALUE;

    QueueWalk(Ranking ranking, Iterator<GroupOrder.Entry> groups) {
        this.ranking = ranking;
        this.furtherGroups = groups;
        this.nextGroup = Iterators.getNext(groups, null);
    }

    /** The best line that has not been skipped. The same one comes again for as long as it stays the best. */
    public @Nullable Line best() {
        return best(line -> true);
    }

    /** The same, but it skips unranked what is not wanted. That may be before its turn, so a no must be final. */
    public @Nullable Line best(Predicate<Line> wanted) {
        for (Cursor cursor = front(wanted); cursor != null; cursor = front(wanted)) {
            Line line = cursor.next(wanted);
            if (line != null
                    && line.first().job() == cursor.ticket.job()
                    && ranking.of(cursor.ticket, cursor.account) == cursor.rank) {
                return line;
            }
            cursors.remove();
            if (line != null) {
                cursor.ticket = line.first();
                cursor.rank = ranking.of(cursor.ticket, cursor.account);
                cursor.skipped = false;
                cursors.add(cursor);
            }
        }
        return null;
    }

    /** Passes over the line that {@link #best} has just returned. */
    public void skip() {
        cursors.element().skipped = true;
    }

    /** From now on it passes over the lines that need more, unless they were {@link #include included}. */
    public void limitGpus(long millionths) {
        mostGpuMillionths = millionths;
    }

    /** The line may then come twice. */
    public void include(Line line) {
        cursors.add(new LineCursor(line));
    }

    private @Nullable Cursor front(Predicate<Line> wanted) {
        while (nextGroup != null && (cursors.isEmpty() || nextGroup.floor() <= cursors.element().rank)) {
            GroupOrder.Entry entry = nextGroup;
            nextGroup = Iterators.getNext(furtherGroups, null);
            Line line = entry.group().find(0, mostGpuMillionths, wanted);
            if (line != null) {
                cursors.add(new GroupCursor(entry, line));
            }
        }
        return cursors.peek();
    }
}
