package io.berth.scheduling.placement;

import io.berth.api.Units;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.Resources;

/**
 * Scores a placement by what it leaves behind. A free GPU is useless on a node that has no CPUs or memory to go with
 * it, and how much goes with a GPU is learned from the jobs that people submit.
 */
public final class Packing {
    /** The averages follow about this many of the latest GPU jobs. */
    private static final double MEMORY_IN_JOBS = 1000;

    private double gpuMillionths;
    private double cpuMillis;
    private double memoryMb;

    public void observe(Resources needs) {
        if (needs.getGpuShareMillionths() > 0) {
            double kept = 1 - 1 / MEMORY_IN_JOBS;
            gpuMillionths = kept * gpuMillionths + (double) needs.getGpuCount() * needs.getGpuShareMillionths();
            cpuMillis = kept * cpuMillis + needs.getCpuMillis();
            memoryMb = kept * memoryMb + needs.getMemoryMb();
        }
    }

    /**
     * How much more of the node's free GPU capacity would lack the CPUs or memory that usually go with it. Rounded, or
     * the noise in the averages would decide between equal nodes and scatter the jobs.
     */
    long strandedMillionths(NodeLedger ledger, long takenGpuMillionths, long takenCpuMillis, long takenMemoryMb) {
        double before = stranded(ledger.freeGpuMillionths(), ledger.freeCpuMillis(), ledger.freeMemoryMb());
        double after = stranded(
                ledger.freeGpuMillionths() - takenGpuMillionths,
                ledger.freeCpuMillis() - takenCpuMillis,
                ledger.freeMemoryMb() - takenMemoryMb);
        return Math.max(0, Math.round(after - before));
    }

    /** What stays free on the granted cards. */
    static long leftoverMillionths(NodeLedger ledger, Grant grant) {
        long leftover = 0;
        for (GpuShare share : grant.getGpusList()) {
            leftover += ledger.gpu(share).freeMillionths() - share.getMillionths();
        }
        return leftover;
    }

    /** The least that any grant could leave free on its cards. */
    static long leastLeftoverMillionths(NodeLedger ledger, Resources needs) {
        if (needs.getGpuCount() != 1 || needs.getGpuShareMillionths() == Units.WHOLE_GPU) {
            return 0;
        }
        long least = Units.WHOLE_GPU;
        for (GpuLedger card : ledger.gpus()) {
            if (card.hasRoomFor(needs)) {
                least = Math.min(least, card.freeMillionths() - card.millionthsFor(needs));
            }
        }
        return least;
    }

    private double stranded(long freeGpu, long freeCpu, long freeMemory) {
        double usable = freeGpu;
        if (cpuMillis > 0) {
            usable = Math.min(usable, freeCpu * gpuMillionths / cpuMillis);
        }
        if (memoryMb > 0) {
            usable = Math.min(usable, freeMemory * gpuMillionths / memoryMb);
        }
        return freeGpu - usable;
    }
}
