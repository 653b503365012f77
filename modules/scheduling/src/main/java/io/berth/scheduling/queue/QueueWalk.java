package io.berth.scheduling.queue;

import java.util.Collection;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Visits lines in the order of their first jobs, sorting no more of them than it visits. Starting a task changes its
 * user's rank, but only for the worse, so an entry is ranked again when it comes up and put back if it has slipped.
 */
public final class QueueWalk {
    private interface Cursor {
        @Nullable
        Line line();

        void skip();
    }

    private record Entry(Ranking.Ranked ranked, Cursor cursor) {}

    private final Ranking ranking;
    private final PriorityQueue<Entry> entries = new PriorityQueue<>(Comparator.comparing(Entry::ranked));

    private QueueWalk(Ranking ranking) {
        this.ranking = ranking;
    }

    /** Over groups of lines, each in an order that no ranking changes. */
    static QueueWalk overGroups(Collection<? extends NavigableMap<Ticket, Line>> groups, Ranking ranking) {
        QueueWalk walk = new QueueWalk(ranking);
        groups.forEach(group -> walk.add(new GroupCursor(group)));
        return walk;
    }

    public static QueueWalk over(Collection<Line> lines, Ranking ranking) {
        QueueWalk walk = new QueueWalk(ranking);
        lines.forEach(line -> walk.add(new LineCursor(line)));
        return walk;
    }

    /** The best line that has not been skipped. The same one comes again for as long as it stays the best. */
    public @Nullable Line best() {
        while (!entries.isEmpty()) {
            Entry entry = entries.element();
            Line line = entry.cursor().line();
            if (line != null && ranking.rank(line.first()).compareTo(entry.ranked()) == 0) {
                return line;
            }
            add(entries.remove().cursor());
        }
        return null;
    }

    /** Passes over the line that {@link #best} has just returned. */
    public void skip() {
        entries.element().cursor().skip();
    }

    private void add(Cursor cursor) {
        Line line = cursor.line();
        if (line != null) {
            entries.add(new Entry(ranking.rank(line.first()), cursor));
        }
    }

    private static final class GroupCursor implements Cursor {
        private final NavigableMap<Ticket, Line> group;
        private @Nullable Ticket skipped;

        GroupCursor(NavigableMap<Ticket, Line> group) {
            this.group = group;
        }

        @Override
        public @Nullable Line line() {
            Map.Entry<Ticket, Line> next = skipped == null ? group.firstEntry() : group.higherEntry(skipped);
            return next == null ? null : next.getValue();
        }

        @Override
        public void skip() {
            skipped = skipped == null ? group.firstKey() : group.higherKey(skipped);
        }
    }

    private static final class LineCursor implements Cursor {
        private final Line line;
        private boolean skipped;

        LineCursor(Line line) {
            this.line = line;
        }

        @Override
        public @Nullable Line line() {
            return skipped || line.isEmpty() ? null : line;
        }

        @Override
        public void skip() {
            skipped = true;
        }
    }
}
