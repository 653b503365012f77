package io.berth.scheduling.placement;

import static io.berth.api.Units.WHOLE_GPU;

import com.google.common.primitives.Ints;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Resources;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** How much of one card is granted. Fractions, memory and slots are all shares of the same whole, so they can mix. */
public final class GpuLedger {
    private final Hardware.Card card;
    private final GpuDevice device;
    private final String objection;
    private final List<Tenant> tenants = new ArrayList<>();
    private long reservedMillionths;
    private long reservedMemoryMb;
    private long freeTime;
    private int widestTenant;

    GpuLedger(Hardware.Card card, String objection) {
        this.card = card;
        this.device = card.device;
        this.objection = objection;
    }

    /** Why it is withheld, as a clause whose subject is the card; empty if it is not. */
    public String objection() {
        return objection;
    }

    public GpuDevice device() {
        return device;
    }

    public List<Tenant> tenants() {
        return tenants;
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

    int linkTo(GpuLedger other) {
        return card.linkTo(other.card);
    }

    long reservedMemoryMb() {
        return reservedMemoryMb;
    }

    /** When all its attempts have ended at the latest; 0 if it has none. */
    long freeTime() {
        return freeTime;
    }

    /** The most cards that any of its attempts has. */
    int widestTenant() {
        return widestTenant;
    }

    void add(Holding holding, GpuShare share) {
        Tenant tenant = new Tenant(holding, share);
        int position = Collections.binarySearch(tenants, tenant, Tenant.ORDER);
        tenants.add(position < 0 ? -position - 1 : position, tenant);
        count(tenant);
    }

    @SuppressWarnings("ReferenceEquality") // The ledger hands back the very holding that it added.
    void remove(Holding holding) {
        tenants.removeIf(tenant -> tenant.holding == holding);
        reservedMillionths = 0;
        reservedMemoryMb = 0;
        freeTime = 0;
        widestTenant = 0;
        tenants.forEach(this::count);
    }

    private void count(Tenant tenant) {
        reservedMillionths += tenant.share.getMillionths();
        reservedMemoryMb += tenant.share.getMemoryMb();
        freeTime = Math.max(freeTime, tenant.holding.endTime());
        widestTenant = Math.max(widestTenant, tenant.holding.grant().getGpusCount());
    }

    private boolean isOfTheKind(Resources needs) {
        String model = needs.getGpuModel();
        return (needs.getGpuVendor().isEmpty() || needs.getGpuVendor().equals(device.getVendor()))
                && (model.isEmpty()
                        || model.equals(device.getVendor())
                        // Slurm writes a model's spaces as underscores.
                        || card.lowerCaseModel.replace('_', ' ').contains(model.replace('_', ' ')));
    }
}
