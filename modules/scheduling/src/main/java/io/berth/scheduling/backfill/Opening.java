package io.berth.scheduling.backfill;

import static io.berth.scheduling.placement.Holding.NO_END;

import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.NodeLedger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** When a task will fit a node at the latest, if nothing else starts there. */
public final class Opening {
    private Opening() {}

    /** {@link Holding#NO_END} if that depends on an attempt with no walltime. */
    public static long of(Resources needs, NodeLedger ledger, long now) {
        if (Fit.exists(needs, ledger)) {
            return now;
        }
        List<Holding> ending = new ArrayList<>(ledger.holdings());
        ending.removeIf(held -> held.endTime() == NO_END);
        ending.sort(Comparator.comparingLong(Holding::endTime));
        Lack lack = new Lack(needs, ledger);
        NodeLedger future = null;
        for (Holding held : ending) {
            lack.relieve(held.grant());
            if (future != null) {
                future.release(held.attempt());
            } else if (lack.isGone()) {
                future = ledger.at(held.endTime());
            }
            if (future != null && Fit.exists(needs, future)) {
                return Math.max(now, held.endTime());
            }
        }
        return NO_END;
    }

    /** A quick no. */
    static boolean mayBeBy(long time, Resources needs, NodeLedger ledger) {
        Lack lack = new Lack(needs, ledger);
        for (Holding held : ledger.holdings()) {
            if (held.endTime() <= time) {
                lack.relieve(held.grant());
            }
        }
        return lack.isGone();
    }

    /** In sums alone, which are cheap to keep. Until it is gone the task cannot fit. */
    private static final class Lack {
        private long gpuMillionths;
        private long cpuMillis;
        private long memoryMb;

        Lack(Resources needs, NodeLedger ledger) {
            gpuMillionths = Fit.leastGpuMillionths(needs) - ledger.freeGpuMillionths();
            cpuMillis = needs.getCpuMillis() - ledger.freeCpuMillis();
            memoryMb = needs.getMemoryMb() - ledger.freeMemoryMb();
        }

        void relieve(Grant freed) {
            gpuMillionths -= Holding.gpuMillionths(freed);
            cpuMillis -= freed.getCpuMillis();
            memoryMb -= freed.getMemoryMb();
        }

        boolean isGone() {
            return gpuMillionths <= 0 && cpuMillis <= 0 && memoryMb <= 0;
        }
    }
}
