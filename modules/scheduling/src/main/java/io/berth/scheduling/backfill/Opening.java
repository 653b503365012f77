package io.berth.scheduling.backfill;

import static io.berth.scheduling.placement.Holding.NO_END;

import io.berth.api.records.Resources;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.NodeLedger;
import java.util.Comparator;

/** When a task will fit a node at the latest, if nothing else starts there. */
public final class Opening {
    private Opening() {}

    /** {@link Holding#NO_END} if that depends on an attempt with no walltime. */
    public static long of(Resources needs, NodeLedger ledger, long now) {
        if (Fit.exists(needs, ledger)) {
            return now;
        }
        NodeLedger future = ledger.copy();
        for (Holding held : ledger.holdings().stream()
                .filter(holding -> holding.endTime() != NO_END)
                .sorted(Comparator.comparingLong(Holding::endTime))
                .toList()) {
            future.release(held.attempt());
            if (Fit.exists(needs, future)) {
                return Math.max(now, held.endTime());
            }
        }
        return NO_END;
    }

    /** A quick no, from the sums of what will have ended by that time. */
    static boolean mayBeBy(long time, Resources needs, NodeLedger ledger) {
        long gpuMillionths = ledger.freeGpuMillionths();
        long cpuMillis = ledger.freeCpuMillis();
        long memoryMb = ledger.freeMemoryMb();
        for (Holding held : ledger.holdings()) {
            if (held.endTime() <= time) {
                gpuMillionths += Holding.gpuMillionths(held.grant());
                cpuMillis += held.grant().getCpuMillis();
                memoryMb += held.grant().getMemoryMb();
            }
        }
        return Fit.leastGpuMillionths(needs) <= gpuMillionths
                && needs.getCpuMillis() <= cpuMillis
                && needs.getMemoryMb() <= memoryMb;
    }
}
