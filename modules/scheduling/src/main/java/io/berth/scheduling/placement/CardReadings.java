package io.berth.scheduling.placement;

import io.berth.api.GpuHealth;
import io.berth.api.records.GpuSample;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeSample;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.GpuHolder;
import io.berth.api.v1.NodeState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What a node's samples say of each of its cards. */
public final class CardReadings {
    private final Map<String, GpuWatch> gpuWatches = new HashMap<>();
    private final Map<String, GpuSample> samplesByGpu = new HashMap<>();
    private NodeSample sample = NodeSample.getDefaultInstance();

    void onSample(NodeSample latest) {
        sample = latest;
        samplesByGpu.clear();
        latest.getGpusList().forEach(gpu -> samplesByGpu.putIfAbsent(gpu.getGpuId(), gpu));
    }

    void keepOnly(Hardware hardware) {
        gpuWatches.keySet().removeIf(id -> hardware.card(id) == null);
    }

    /** Empty if the latest sample says nothing of the card. */
    public GpuSample sampleOf(String gpuId) {
        return samplesByGpu.getOrDefault(gpuId, GpuSample.getDefaultInstance());
    }

    /** Such as "GPU 1 has disappeared", if a card of the grant is lost or broken. */
    public Optional<String> faultIn(Grant grant) {
        for (GpuShare share : grant.getGpusList()) {
            GpuSample gpu = samplesByGpu.get(share.getGpuId());
            if (gpu != null && !gpu.getFault().isEmpty()) {
                return Optional.of(GpuHealth.sentence(share.getIndex(), gpu.getFault()));
            }
        }
        return Optional.empty();
    }

    /** Gives a card, which must have its holders and measures, a condition. Call it after every change of either. */
    public void judge(Gpu.Builder gpu, List<GpuHolder> holders, NodeState state, long now) {
        GpuWatch watch = gpuWatches.computeIfAbsent(gpu.getId(), unseen -> new GpuWatch());
        if (state != NodeState.UNREACHABLE) {
            watch.judge(gpu, holders, sampleOf(gpu.getId()), sample, now);
        } else {
            watch.startOver();
            gpu.setCondition(GpuWatch.byHoldersAlone(gpu));
        }
    }
}
