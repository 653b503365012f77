package io.berth.scheduling.backfill;

import io.berth.api.records.Resources;
import io.berth.scheduling.placement.Fit;

/**
 * The most that a later job could have of a reserved node. It gives a quick no, where {@link Reservation#admit} has the
 * last word.
 *
 * @param durationMs a task that ends within it may have more than the amounts
 */
public record Leeway(long durationMs, long gpuMillionths, long cpuMillis, long memoryMb) {
    /** Of a node that is not reserved. */
    public static final Leeway ALL = new Leeway(Long.MAX_VALUE, 0, 0, 0);

    public boolean mayAllow(Resources needs, long longestRunMs) {
        return longestRunMs <= durationMs
                || (Fit.leastGpuMillionths(needs) <= gpuMillionths
                        && needs.getCpuMillis() <= cpuMillis
                        && needs.getMemoryMb() <= memoryMb);
    }
}
