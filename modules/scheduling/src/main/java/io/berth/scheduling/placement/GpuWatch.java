package io.berth.scheduling.placement;

import io.berth.api.GpuHealth;
import io.berth.api.records.GpuSample;
import io.berth.api.records.NodeSample;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.Gpu.Condition;
import io.berth.api.v1.GpuHolder;
import io.berth.config.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Gives one card the condition that is shown for it. To call it idle takes an unbroken run of samples under the same
 * holders, so looking twice at one sample changes nothing.
 */
final class GpuWatch {
    /** Long enough for a job to load its data or write a checkpoint. */
    private static final Duration IDLE_AFTER = Duration.ofMinutes(5);

    private static final int IDLE_UP_TO_PERCENT = 1;

    private static final long NEVER = Long.MAX_VALUE;

    private List<GpuHolder> holders = List.of();
    private long lastSampleTime;
    private long unusedSince = NEVER;
    private long unusedMs;

    /** Sets the condition and reason of a card that has its holders, and its measures from that sample. */
    void judge(Gpu.Builder gpu, List<GpuHolder> latestHolders, GpuSample own, NodeSample sample, long now) {
        Optional<String> sickness = GpuHealth.sickness(own);
        follow(gpu, latestHolders, sample, now);
        if (sickness.isPresent()) {
            gpu.setCondition(Condition.SICK).setReason("it " + sickness.get());
        } else if (!sample.getGpuProblem().isEmpty()) {
            gpu.setCondition(Condition.SICK).setReason(sample.getGpuProblem());
        } else if (!own.getOutsider().isEmpty()) {
            gpu.setCondition(Condition.OUTSIDER).setReason("it " + own.getOutsider());
        } else if (unusedMs >= IDLE_AFTER.toMillis()) {
            Duration unused = Duration.ofMinutes(Duration.ofMillis(unusedMs).toMinutes());
            gpu.setCondition(Condition.IDLE).setReason("reserved, but unused for " + Durations.format(unused));
        } else {
            gpu.setCondition(byHoldersAlone(gpu));
        }
    }

    static Condition byHoldersAlone(Gpu.Builder gpu) {
        return gpu.getHoldersCount() == 0 ? Condition.FREE : Condition.BUSY;
    }

    /** For a gap in the samples. */
    void startOver() {
        unusedSince = NEVER;
        unusedMs = 0;
    }

    private void follow(Gpu.Builder gpu, List<GpuHolder> latestHolders, NodeSample sample, long now) {
        if (!isHeldButUnused(gpu) || !holders.equals(latestHolders)) {
            holders = latestHolders;
            startOver();
        } else if (sample.getTime() != lastSampleTime) {
            unusedSince = Math.min(unusedSince, now);
            unusedMs = now - unusedSince;
        }
        lastSampleTime = sample.getTime();
    }

    private static boolean isHeldButUnused(Gpu.Builder gpu) {
        return gpu.getHoldersCount() > 0
                && gpu.hasUtilizationPercent()
                && gpu.getUtilizationPercent() <= IDLE_UP_TO_PERCENT;
    }
}
