package io.berth.scheduling.queue;

import com.google.common.collect.Lists;
import io.berth.scheduling.placement.Fit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One user's lines of one priority, in the order of their first jobs, which no ranking changes. */
final class Group {
    private final List<Line> lines = new ArrayList<>();

    /** Of each line, kept apart so that those that are too large are passed over without being read. */
    private long[] leastGpuMillionths = new long[1];

    /** A line's first job must not change while it is here. */
    void add(Line line) {
        int position = -search(line.first()) - 1;
        if (lines.size() == leastGpuMillionths.length) {
            leastGpuMillionths = Arrays.copyOf(leastGpuMillionths, 2 * lines.size());
        }
        System.arraycopy(leastGpuMillionths, position, leastGpuMillionths, position + 1, lines.size() - position);
        leastGpuMillionths[position] = Fit.leastGpuMillionths(line.shape().needs());
        lines.add(position, line);
    }

    void remove(Line line) {
        int position = search(line.first());
        lines.remove(position);
        System.arraycopy(leastGpuMillionths, position + 1, leastGpuMillionths, position, lines.size() - position);
    }

    List<Line> lines() {
        return lines;
    }

    /** How many of the lines come before the ticket. */
    int positionOf(Ticket ticket) {
        int position = search(ticket);
        return position < 0 ? -position - 1 : position;
    }

    /** The first from that position on that needs no more GPU than that, and is wanted. */
    @Nullable
    Line find(int from, long mostGpuMillionths, Predicate<Line> wanted) {
        for (int position = from; position < lines.size(); position++) {
            if (leastGpuMillionths[position] <= mostGpuMillionths && wanted.test(lines.get(position))) {
                return lines.get(position);
            }
        }
        return null;
    }

    private int search(Ticket ticket) {
        return Collections.binarySearch(Lists.transform(lines, Line::first), ticket, Ticket.OLDEST_FIRST);
    }
}
