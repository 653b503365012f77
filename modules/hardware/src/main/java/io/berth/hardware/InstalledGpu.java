package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;

/**
 * A card of this machine, whether the node offers it or not.
 *
 * @param probe the one that found it
 * @param address on the PCI bus; empty if unknown
 * @param leftOut a clause that says why it is not offered; empty if it is
 */
public record InstalledGpu(GpuDevice device, GpuSample sample, String probe, String address, String leftOut) {
    public boolean isOffered() {
        return leftOut.isEmpty();
    }
}
