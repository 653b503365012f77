package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import java.util.OptionalInt;

/**
 * One GPU, or one MIG slice, as a probe saw it.
 *
 * @param device has no index yet. Its selector, if it has one, names it however the vendor's libraries count.
 * @param address on the PCI bus, in the form of {@link PciAddress}; empty if it has none or the probe does not say
 */
record Card(GpuDevice device, GpuSample sample, String address) {
    static final String UNKNOWN_MODEL = "Unknown";

    Card(GpuDevice.Builder device, GpuSample.Builder sample, String address) {
        this(device.build(), sample.setGpuId(device.getId()).build(), address);
    }

    static GpuDevice.Builder device(String vendor, String id, String model, OptionalInt memoryMb) {
        GpuDevice.Builder device = GpuDevice.newBuilder()
                .setVendor(vendor)
                .setId(id)
                .setModel(model.isBlank() ? UNKNOWN_MODEL : model.strip());
        memoryMb.stream().filter(size -> size > 0).forEach(device::setMemoryMb);
        return device;
    }

    /** The driver has a card at this address, but cannot say which. */
    static Card lost(String vendor, String address, String fault) {
        return new Card(
                device(vendor, "", "", OptionalInt.empty()),
                GpuSample.newBuilder().setFault(fault),
                address);
    }

    boolean isLost() {
        return id().isEmpty();
    }

    String id() {
        return device.getId();
    }

    String vendor() {
        return device.getVendor();
    }

    boolean isSlice() {
        return !device.getParent().isEmpty();
    }

    Card with(GpuDevice.Builder changed) {
        return new Card(changed, sample.toBuilder(), address);
    }

    /** With nothing known of its use. */
    Card faulty(String clause) {
        return new Card(device.toBuilder(), GpuSample.newBuilder().setFault(clause), address);
    }

    /** A fault that it had still stands, since nothing has shown that it is over. */
    Card unread(String clause) {
        return sample.getFault().isEmpty()
                ? new Card(device.toBuilder(), GpuSample.newBuilder().setUnread(clause), address)
                : faulty(sample.getFault());
    }
}
