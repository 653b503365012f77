package io.berth.verticles.worker;

import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.GpuSample;
import io.berth.api.records.GpuShare;
import io.berth.api.records.NodeSample;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;

/** The mean utilisation of each attempt's cards, over the samples that this worker took while it ran. */
final class GpuUse {
    private final Map<AttemptId, IntSummaryStatistics> percents = new HashMap<>();

    void onSample(NodeSample sample, List<AttemptStatus> running) {
        Map<String, Integer> byGpu = new HashMap<>();
        sample.getGpusList().stream()
                .filter(GpuSample::hasUtilizationPercent)
                .forEach(gpu -> byGpu.put(gpu.getGpuId(), gpu.getUtilizationPercent()));
        for (AttemptStatus status : running) {
            for (GpuShare share : status.getGrant().getGpusList()) {
                Integer percent = byGpu.get(share.getGpuId());
                if (percent != null) {
                    percents.computeIfAbsent(status.getId(), id -> new IntSummaryStatistics())
                            .accept(percent);
                }
            }
        }
    }

    /** Unchanged unless the attempt has ended and was sampled. */
    AttemptStatus addTo(AttemptStatus status) {
        IntSummaryStatistics seen = percents.get(status.getId());
        if (seen == null || !status.hasExit()) {
            return status;
        }
        AttemptStatus.Builder measured = status.toBuilder();
        measured.getExitBuilder().getUsedBuilder().setMeanGpuPercent((int) Math.round(seen.getAverage()));
        return measured.build();
    }

    void forget(AttemptId id) {
        percents.remove(id);
    }
}
