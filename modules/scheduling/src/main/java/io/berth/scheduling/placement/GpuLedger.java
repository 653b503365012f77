package io.berth.scheduling.placement;

import static com.google.common.base.Preconditions.checkState;
import static io.berth.api.Units.WHOLE_GPU;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;

/** How much of one card is granted. */
public final class GpuLedger {
    private final GpuDevice device;
    private int reservedMillionths;

    GpuLedger(GpuDevice device) {
        this.device = device;
    }

    public GpuDevice device() {
        return device;
    }

    public int freeMillionths() {
        return WHOLE_GPU - reservedMillionths;
    }

    public boolean isIdle() {
        return reservedMillionths == 0;
    }

    void reserve(GpuShare share) {
        reservedMillionths += share.getMillionths();
    }

    void release(GpuShare share) {
        reservedMillionths -= share.getMillionths();
        checkState(reservedMillionths >= 0, "GPU %s was released twice", device.getId());
    }
}
