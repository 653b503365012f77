package io.berth.scheduling.placement;

import io.berth.api.records.NodeSample;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.Gpu.Condition;
import io.berth.api.v1.GpuHolder;
import io.berth.config.Durations;
import io.berth.config.Sizes;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;

/**
 * Compares one card's measured use with who holds it, over time. It only describes: placement never asks. A verdict
 * needs an unbroken run of samples under the same holders, so looking twice at one sample changes nothing.
 */
final class GpuWatch {
    /** Long enough for a job to load its data or write a checkpoint. */
    private static final Duration IDLE_AFTER = Duration.ofMinutes(5);

    /** Long enough for a driver to take back the memory of a job that has ended. */
    private static final Duration OUTSIDER_AFTER = Duration.ofMinutes(1);

    private static final int IDLE_UP_TO_PERCENT = 1;

    // Above what a desktop takes.
    private static final int OUTSIDER_FROM_PERCENT = 25;
    private static final int OUTSIDER_FROM_MB = 1024;

    private static final long NEVER = Long.MAX_VALUE;

    private List<GpuHolder> holders = List.of();
    private boolean everMeasured;
    private long lastSampleTime;
    private long oddSince = NEVER;
    private long oddMs;

    /** Sets the condition and reason of a card that has its holders, and its measures from that sample. */
    void judge(Gpu.Builder gpu, NodeSample sample, long now) {
        boolean measured = gpu.hasUsedMemoryMb() || gpu.hasUtilizationPercent();
        everMeasured |= measured;
        follow(gpu, sample, now);
        if (!sample.getGpuProblem().isEmpty()) {
            gpu.setCondition(Condition.SICK).setReason(sample.getGpuProblem());
        } else if (everMeasured && !measured) {
            gpu.setCondition(Condition.SICK).setReason("its driver no longer reports its use");
        } else if (!holders.isEmpty() && oddMs >= IDLE_AFTER.toMillis()) {
            Duration unused = Duration.ofMinutes(Duration.ofMillis(oddMs).toMinutes());
            gpu.setCondition(Condition.IDLE).setReason("reserved, but unused for " + Durations.format(unused));
        } else if (holders.isEmpty() && oddMs >= OUTSIDER_AFTER.toMillis()) {
            gpu.setCondition(Condition.OUTSIDER).setReason("no job holds it, but it " + describeUse(gpu));
        } else {
            gpu.setCondition(byHoldersAlone(gpu));
        }
    }

    static Condition byHoldersAlone(Gpu.Builder gpu) {
        return gpu.getHoldersCount() == 0 ? Condition.FREE : Condition.BUSY;
    }

    /** For a gap in the samples. */
    void startOver() {
        oddSince = NEVER;
        oddMs = 0;
    }

    private void follow(Gpu.Builder gpu, NodeSample sample, long now) {
        if (!holders.equals(gpu.getHoldersList()) || !isOdd(gpu)) {
            holders = List.copyOf(gpu.getHoldersList());
            startOver();
        } else if (sample.getTime() != lastSampleTime) {
            oddSince = Math.min(oddSince, now);
            oddMs = now - oddSince;
        }
        lastSampleTime = sample.getTime();
    }

    /** Held and not used, or used and not held. */
    private static boolean isOdd(Gpu.Builder gpu) {
        return gpu.getHoldersCount() > 0
                ? gpu.hasUtilizationPercent() && gpu.getUtilizationPercent() <= IDLE_UP_TO_PERCENT
                : gpu.getUtilizationPercent() >= OUTSIDER_FROM_PERCENT || gpu.getUsedMemoryMb() >= OUTSIDER_FROM_MB;
    }

    private static String describeUse(Gpu.Builder gpu) {
        StringJoiner use = new StringJoiner(" and ");
        if (gpu.hasUtilizationPercent()) {
            use.add("is " + gpu.getUtilizationPercent() + "% busy");
        }
        if (gpu.hasUsedMemoryMb()) {
            use.add("has " + Sizes.formatMebibytes(gpu.getUsedMemoryMb()) + " in use");
        }
        return use.toString();
    }
}
