package io.berth.hardware;

import io.berth.api.Limits;
import io.berth.api.Text;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import java.util.OptionalInt;

/**
 * One GPU, or one MIG slice, as a probe saw it.
 *
 * @param device has no index yet. Its selector, if it has one, names it however the vendor's libraries count.
 * @param address on the PCI bus, in the form of {@link PciAddress}; empty if it has none or the probe does not say
 * @param alias another name than its id that a mask may have for it; empty if there is none
 */
record Card(GpuDevice device, GpuSample sample, String address, String alias) {
    static final String UNKNOWN_MODEL = "Unknown";

    private static final int HOTTEST_CELSIUS = 200;

    Card(GpuDevice.Builder device, GpuSample.Builder sample, String address) {
        this(device.build(), believable(sample).setGpuId(device.getId()).build(), address, "");
    }

    static GpuDevice.Builder device(String vendor, String id, String model, OptionalInt memoryMb) {
        GpuDevice.Builder device = GpuDevice.newBuilder()
                .setVendor(vendor)
                .setId(id)
                .setModel(model.isBlank() ? UNKNOWN_MODEL : Text.abbreviate(model.strip(), Limits.NAME_CHARACTERS));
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

    /** Its own id, or that of the card that it is a slice of. */
    String wholeId() {
        return isSlice() ? device.getParent() : id();
    }

    Card with(GpuDevice.Builder changed) {
        return new Card(changed, sample.toBuilder(), address).alsoCalled(alias);
    }

    Card alsoCalled(String name) {
        return new Card(device, sample, address, name);
    }

    /** With nothing known of its use. */
    Card faulty(String clause) {
        return only(GpuSample.newBuilder().setFault(clause));
    }

    /** A fault that it had still stands, since nothing has shown that it is over. */
    Card unread(String clause) {
        return sample.getFault().isEmpty() ? only(GpuSample.newBuilder().setUnread(clause)) : faulty(sample.getFault());
    }

    private Card only(GpuSample.Builder clause) {
        return new Card(device, clause.setGpuId(id()).build(), address, alias);
    }

    /** A sensor that has no reading can give all ones, such as 255 or 65535. */
    private static GpuSample.Builder believable(GpuSample.Builder sample) {
        if (sample.getUtilizationPercent() > 100) {
            sample.clearUtilizationPercent();
        }
        return sample.getTemperatureCelsius() > HOTTEST_CELSIUS ? sample.clearTemperatureCelsius() : sample;
    }
}
