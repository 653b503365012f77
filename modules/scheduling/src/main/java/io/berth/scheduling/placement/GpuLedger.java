package io.berth.scheduling.placement;

import static io.berth.api.Units.WHOLE_GPU;

import com.google.common.primitives.Ints;
import io.berth.api.Ids;
import io.berth.api.Units;
import io.berth.api.records.AttemptId;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Resources;
import io.berth.api.v1.Gpu;
import io.berth.api.v1.GpuHolder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** How much of one card is granted. Fractions, memory and slots are all shares of the same whole, so they can mix. */
public final class GpuLedger {
    private record Tenant(Holding holding, GpuShare share) {
        /** The same whatever the history, which a restart forgets. */
        static final Comparator<Tenant> ORDER =
                Comparator.comparing(tenant -> tenant.holding().attempt(), Holding.BY_ATTEMPT);

        GpuHolder view(LongFunction<String> userOfJob) {
            AttemptId attempt = holding.attempt();
            return GpuHolder.newBuilder()
                    .setJob(Long.toString(attempt.getJob()))
                    .setTask(Ids.task(attempt.getJob(), attempt.getIndex()))
                    .setUser(userOfJob.apply(attempt.getJob()))
                    .setShare(Units.gpus(share.getMillionths()))
                    .build();
        }
    }

    private final Hardware.Card card;
    private final GpuDevice device;
    private final String objection;
    private final List<Tenant> tenants = new ArrayList<>();
    private long reservedMillionths;
    private long reservedMemoryMb;
    private long freeTime;
    private int widestTenant;
    private @Nullable Gpu view;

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

    /** The card and its holders as the API shows them. It is kept, since its node is shown again at every change. */
    public Gpu view(LongFunction<String> userOfJob) {
        if (view == null) {
            Gpu.Builder gpu = Gpu.newBuilder()
                    .setIndex(device.getIndex())
                    .setId(device.getId())
                    .setVendor(device.getVendor())
                    .setModel(device.getModel())
                    .setReserved(Units.gpus(reservedMillionths));
            if (device.hasMemoryMb()) {
                gpu.setMemoryMb(device.getMemoryMb());
            }
            tenants.forEach(tenant -> gpu.addHolders(tenant.view(userOfJob)));
            view = gpu.build();
        }
        return view;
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
        view = null;
    }

    @SuppressWarnings("ReferenceEquality") // The ledger hands back the very holding that it added.
    void remove(Holding holding) {
        tenants.removeIf(tenant -> tenant.holding == holding);
        reservedMillionths = 0;
        reservedMemoryMb = 0;
        freeTime = 0;
        widestTenant = 0;
        tenants.forEach(this::count);
        view = null;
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
