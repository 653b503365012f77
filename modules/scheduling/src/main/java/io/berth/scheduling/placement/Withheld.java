package io.berth.scheduling.placement;

import io.berth.api.GpuHealth;
import io.berth.api.records.GpuSample;
import io.berth.api.records.NodeSample;
import java.util.HashMap;
import java.util.Map;

/**
 * The part of a node's offer that no job can have for now, though none holds it. Nobody knows when it comes back.
 *
 * @param gpus by id, each with a clause whose subject is the card
 * @param cpuMillis granted by a batch system that shares the node
 */
public record Withheld(Map<String, String> gpus, int cpuMillis) {
    static final Withheld NOTHING = new Withheld(Map.of(), 0);

    static Withheld in(NodeSample sample) {
        Map<String, String> gpus = new HashMap<>();
        for (GpuSample gpu : sample.getGpusList()) {
            GpuHealth.objection(gpu).ifPresent(why -> gpus.put(gpu.getGpuId(), why));
        }
        return new Withheld(gpus, sample.getForeignCpuMillis());
    }
}
