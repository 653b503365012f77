package io.berth.scheduling.placement;

import static com.google.common.base.Preconditions.checkState;

import io.berth.api.records.AttemptId;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeRecord;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What a node offers and who holds it. The free amounts can be negative: a node may come back with less than its
 * running attempts were granted.
 */
public final class NodeLedger {
    private final Map<AttemptId, Grant> grants = new LinkedHashMap<>();
    private final Map<String, GpuLedger> gpusById = new LinkedHashMap<>();
    private NodeRecord offer;
    private long reservedCpuMillis;
    private long reservedMemoryMb;

    public NodeLedger(NodeRecord offer) {
        this.offer = offer;
        rebuildGpus();
    }

    public NodeRecord offer() {
        return offer;
    }

    public void changeOffer(NodeRecord changed) {
        offer = changed;
        rebuildGpus();
    }

    /** Throws rather than let anything be handed out twice. */
    public void checkRoomFor(Grant grant) {
        checkState(grant.getCpuMillis() <= Math.max(0, freeCpuMillis()), "CPUs over-granted on %s", offer.getName());
        checkState(grant.getMemoryMb() <= Math.max(0, freeMemoryMb()), "memory over-granted on %s", offer.getName());
        for (GpuShare share : grant.getGpusList()) {
            GpuLedger gpu = gpusById.get(share.getGpuId());
            checkState(
                    gpu != null && share.getMillionths() <= gpu.freeMillionths(),
                    "GPU %s over-granted on %s",
                    share.getGpuId(),
                    offer.getName());
        }
    }

    public void reserve(AttemptId attempt, Grant grant) {
        checkState(grants.put(attempt, grant) == null, "attempt %s holds two grants", attempt);
        reservedCpuMillis += grant.getCpuMillis();
        reservedMemoryMb += grant.getMemoryMb();
        reserveGpus(grant);
    }

    /** Returns whether the attempt held anything here. */
    public boolean release(AttemptId attempt) {
        Grant grant = grants.remove(attempt);
        if (grant == null) {
            return false;
        }
        reservedCpuMillis -= grant.getCpuMillis();
        reservedMemoryMb -= grant.getMemoryMb();
        for (GpuShare share : grant.getGpusList()) {
            GpuLedger gpu = gpusById.get(share.getGpuId());
            if (gpu != null) {
                gpu.release(share);
            }
        }
        return true;
    }

    public Map<AttemptId, Grant> grants() {
        return Collections.unmodifiableMap(grants);
    }

    public Collection<GpuLedger> gpus() {
        return gpusById.values();
    }

    public long freeCpuMillis() {
        return offer.getCpuMillis() - reservedCpuMillis;
    }

    public long freeMemoryMb() {
        return offer.getMemoryMb() - reservedMemoryMb;
    }

    public long freeGpuMillionths() {
        long free = 0;
        for (GpuLedger gpu : gpus()) {
            free += Math.max(0, gpu.freeMillionths());
        }
        return free;
    }

    private void rebuildGpus() {
        gpusById.clear();
        for (GpuDevice device : offer.getGpusList()) {
            gpusById.put(device.getId(), new GpuLedger(device));
        }
        grants.values().forEach(this::reserveGpus);
    }

    private void reserveGpus(Grant grant) {
        for (GpuShare share : grant.getGpusList()) {
            GpuLedger gpu = gpusById.get(share.getGpuId());
            if (gpu != null) {
                gpu.reserve(share);
            }
        }
    }
}
