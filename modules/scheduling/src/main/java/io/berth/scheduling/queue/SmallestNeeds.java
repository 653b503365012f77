package io.berth.scheduling.queue;

import com.google.common.collect.TreeMultiset;
import io.berth.api.records.Resources;
import io.berth.scheduling.placement.NodeLedger;

/** The least of each resource that any waiting shape needs: a node with less than that ends a search early. */
final class SmallestNeeds {
    private final TreeMultiset<Long> cpuMillis = TreeMultiset.create();
    private final TreeMultiset<Long> memoryMb = TreeMultiset.create();
    private final TreeMultiset<Long> gpuMillionths = TreeMultiset.create();

    void add(Resources needs) {
        cpuMillis.add((long) needs.getCpuMillis());
        memoryMb.add((long) needs.getMemoryMb());
        gpuMillionths.add(gpuTotal(needs));
    }

    void remove(Resources needs) {
        cpuMillis.remove((long) needs.getCpuMillis());
        memoryMb.remove((long) needs.getMemoryMb());
        gpuMillionths.remove(gpuTotal(needs));
    }

    boolean mayFit(NodeLedger ledger) {
        return !cpuMillis.isEmpty()
                && ledger.freeTasks() > 0
                && cpuMillis.elementSet().first() <= ledger.freeCpuMillis()
                && memoryMb.elementSet().first() <= ledger.freeMemoryMb()
                && gpuMillionths.elementSet().first() <= ledger.freeGpuMillionths();
    }

    private static long gpuTotal(Resources needs) {
        return (long) needs.getGpuCount() * Math.max(1, needs.getGpuShareMillionths());
    }
}
