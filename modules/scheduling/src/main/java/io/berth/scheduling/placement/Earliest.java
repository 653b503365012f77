package io.berth.scheduling.placement;

import com.google.common.math.IntMath;
import io.berth.api.Units;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;

/**
 * The best case for a task that does not fit a node now: it can count on no start before that time, and at least so
 * many attempts must end first.
 */
public record Earliest(long time, int departures) implements Comparable<Earliest> {
    /** For a task that needs at least so many cards to itself. */
    static Earliest of(NodeLedger ledger, int wholeCards) {
        List<GpuLedger> cards = ledger.gpus();
        if (wholeCards > cards.size()) {
            return new Earliest(Holding.NO_END, Integer.MAX_VALUE);
        }
        long[] freeTimes = new long[cards.size()];
        int missing = wholeCards;
        int widest = 1;
        for (int position = 0; position < cards.size(); position++) {
            GpuLedger card = cards.get(position);
            boolean isFree = card.freeMillionths() == Units.WHOLE_GPU;
            freeTimes[position] = isFree ? 0 : card.freeTime();
            missing -= isFree ? 1 : 0;
            widest = Math.max(widest, card.widestTenant());
        }
        if (missing <= 0) {
            return new Earliest(firstEnd(ledger), 1);
        }
        Arrays.sort(freeTimes);
        return new Earliest(freeTimes[wholeCards - 1], IntMath.divide(missing, widest, RoundingMode.CEILING));
    }

    private static long firstEnd(NodeLedger ledger) {
        long first = Holding.NO_END;
        for (Holding held : ledger.holdings()) {
            first = Math.min(first, held.endTime());
        }
        return first;
    }

    @Override
    public int compareTo(Earliest other) {
        return time != other.time ? Long.compare(time, other.time) : Integer.compare(departures, other.departures);
    }
}
