package io.berth.scheduling.placement;

import io.berth.api.Units;
import io.berth.api.records.AttemptId;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import java.util.Comparator;

/** What a running attempt holds, and until when at the latest. */
public record Holding(AttemptId attempt, Grant grant, long endTime) {
    /** The end of an attempt that has no walltime. */
    public static final long NO_END = Long.MAX_VALUE;

    static final Comparator<AttemptId> BY_ATTEMPT =
            Comparator.comparingLong(AttemptId::getJob).thenComparingInt(AttemptId::getIndex);

    public static long endOf(long startTime, long walltimeMs) {
        return walltimeMs == 0 || startTime == NO_END ? NO_END : startTime + walltimeMs;
    }

    /** All that the grant keeps from others, the cards that an exclusive job idles included. */
    public static long gpuMillionths(Grant grant) {
        long total = (long) grant.getIdledGpus() * Units.WHOLE_GPU;
        for (GpuShare share : grant.getGpusList()) {
            total += share.getMillionths();
        }
        return total;
    }
}
