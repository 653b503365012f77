package io.berth.scheduling.placement;

import static com.google.common.base.Preconditions.checkState;
import static io.berth.api.Units.WHOLE_GPU;

import com.google.common.primitives.Ints;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Resources;
import java.util.Locale;

/** How much of one card is granted. Fractions, memory and slots are all shares of the same whole, so they can mix. */
public final class GpuLedger {
    private final GpuDevice device;
    private final String objection;
    private long reservedMillionths;
    private long reservedMemoryMb;

    GpuLedger(GpuDevice device, String objection) {
        this.device = device;
        this.objection = objection;
    }

    /** Why it is withheld, as a clause whose subject is the card; empty if it is not. */
    public String objection() {
        return objection;
    }

    public GpuDevice device() {
        return device;
    }

    public int freeMillionths() {
        return Ints.saturatedCast(WHOLE_GPU - reservedMillionths);
    }

    /** Whether the task could use this card if it were idle. */
    public boolean suits(Resources needs) {
        boolean wanted = needs.getForcedGpusCount() < needs.getGpuCount()
                || needs.getForcedGpusList().contains(device.getIndex());
        return wanted
                && isOfTheKind(needs)
                && needs.getGpuMemoryMb() <= device.getMemoryMb()
                && (!needs.getGpuSlot() || device.getSlots() > 0);
    }

    public boolean hasRoomFor(Resources needs) {
        return needs.getGpuShareMillionths() <= freeMillionths()
                && suits(needs)
                && hasRoomFor(millionthsFor(needs), needs.getGpuMemoryMb());
    }

    /** Rounded down, so that three thirds fit. */
    int millionthsFor(Resources needs) {
        if (needs.getGpuSlot()) {
            return WHOLE_GPU / device.getSlots();
        }
        if (needs.getGpuMemoryMb() > 0) {
            return (int) Math.max(1, (long) needs.getGpuMemoryMb() * WHOLE_GPU / device.getMemoryMb());
        }
        return needs.getGpuShareMillionths();
    }

    boolean hasRoomFor(int millionths, int memoryMb) {
        return objection.isEmpty()
                && millionths <= freeMillionths()
                && (memoryMb == 0 || reservedMemoryMb + memoryMb <= device.getMemoryMb());
    }

    void book(GpuShare share, int sign) {
        reservedMillionths += (long) sign * share.getMillionths();
        reservedMemoryMb += (long) sign * share.getMemoryMb();
        checkState(reservedMillionths >= 0, "GPU %s was released twice", device.getId());
    }

    private boolean isOfTheKind(Resources needs) {
        String model = needs.getGpuModel();
        return (needs.getGpuVendor().isEmpty() || needs.getGpuVendor().equals(device.getVendor()))
                && (model.isEmpty()
                        || model.equals(device.getVendor())
                        // Slurm writes a model's spaces as underscores.
                        || device.getModel()
                                .toLowerCase(Locale.ROOT)
                                .replace('_', ' ')
                                .contains(model.replace('_', ' ')));
    }
}
