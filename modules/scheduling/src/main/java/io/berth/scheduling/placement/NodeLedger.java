package io.berth.scheduling.placement;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.berth.api.Units;
import io.berth.api.records.AttemptId;
import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a node offers and who holds it. Nothing free is ever negative, though a node may come back with less than its
 * running attempts were granted.
 */
public final class NodeLedger {
    private final NodeRecord offer;
    private final Withheld withheld;
    private final Map<AttemptId, Holding> holdings = new LinkedHashMap<>();
    private final List<GpuLedger> gpus = new ArrayList<>();
    private final Map<String, GpuLedger> gpusById = new HashMap<>();
    private long reservedCpuMillis;
    private long reservedMemoryMb;
    private long reservedGpuMillionths;
    private int exclusiveHolders;

    NodeLedger(NodeRecord offer, Withheld withheld, Collection<Holding> held) {
        this.withheld = withheld;
        this.offer = offer;
        for (GpuDevice device : offer.getGpusList()) {
            GpuLedger gpu = new GpuLedger(device, withheld.gpus().getOrDefault(device.getId(), ""));
            gpus.add(gpu);
            gpusById.put(device.getId(), gpu);
        }
        held.forEach(this::reserve);
    }

    public NodeRecord offer() {
        return offer;
    }

    public Withheld withheld() {
        return withheld;
    }

    public NodeLedger copy() {
        return new NodeLedger(offer, withheld, holdings());
    }

    /** A copy as it will be at that time if nothing else starts. */
    public NodeLedger at(long time) {
        return new NodeLedger(
                offer,
                withheld,
                holdings().stream().filter(held -> held.endTime() > time).toList());
    }

    /** A copy in which this grant is held as well. */
    public NodeLedger with(Grant grant) {
        NodeLedger copy = copy();
        copy.reserve(new Holding(AttemptId.getDefaultInstance(), grant, Holding.NO_END));
        return copy;
    }

    /** Throws rather than let anything be handed out twice. */
    public void checkRoomFor(Grant grant) {
        String node = offer.getName();
        checkState(freeTasks() > 0 && (!grant.getExclusive() || holdings.isEmpty()), "tasks over-granted on %s", node);
        checkState(grant.getCpuMillis() <= freeCpuMillis(), "CPUs over-granted on %s", node);
        checkState(grant.getMemoryMb() <= freeMemoryMb(), "memory over-granted on %s", node);
        for (GpuShare share : grant.getGpusList()) {
            GpuLedger gpu = gpusById.get(share.getGpuId());
            checkState(
                    gpu != null && gpu.hasRoomFor(share.getMillionths(), share.getMemoryMb()),
                    "GPU %s over-granted on %s",
                    share.getGpuId(),
                    node);
        }
    }

    public void reserve(Holding holding) {
        checkState(holdings.put(holding.attempt(), holding) == null, "attempt %s holds two grants", holding.attempt());
        book(holding.grant(), 1);
    }

    /** Returns whether the attempt held anything here. */
    public boolean release(AttemptId attempt) {
        Holding holding = holdings.remove(attempt);
        if (holding != null) {
            book(holding.grant(), -1);
        }
        return holding != null;
    }

    public boolean holds(AttemptId attempt) {
        return holdings.containsKey(attempt);
    }

    public Collection<Holding> holdings() {
        return Collections.unmodifiableCollection(holdings.values());
    }

    /** A copy, so that they can be released one by one. */
    public List<AttemptId> attempts() {
        return List.copyOf(holdings.keySet());
    }

    /** For showing: the same order whatever the history, which a restart forgets. */
    public Stream<Holding> holdingsById() {
        return holdings.values().stream()
                .sorted(Comparator.comparing(
                        Holding::attempt,
                        Comparator.comparingLong(AttemptId::getJob).thenComparingInt(AttemptId::getIndex)));
    }

    public List<GpuLedger> gpus() {
        return gpus;
    }

    boolean mixesVendors() {
        for (GpuLedger gpu : gpus) {
            if (!gpu.device().getVendor().equals(offer.getGpus(0).getVendor())) {
                return true;
            }
        }
        return false;
    }

    /** The card of a share that was just found here. */
    public GpuLedger gpu(GpuShare share) {
        return requireNonNull(gpusById.get(share.getGpuId()));
    }

    public boolean isHeldExclusively() {
        return exclusiveHolders > 0;
    }

    /** How many more tasks may start, whatever they need. */
    public long freeTasks() {
        if (isHeldExclusively()) {
            return 0;
        }
        return Math.max(0, (offer.getMaxTasks() == 0 ? Integer.MAX_VALUE : offer.getMaxTasks()) - holdings.size());
    }

    public long reservedCpuMillis() {
        return reservedCpuMillis;
    }

    public long reservedMemoryMb() {
        return reservedMemoryMb;
    }

    public long freeCpuMillis() {
        return Math.max(0, offer.getCpuMillis() - reservedCpuMillis - withheld.cpuMillis());
    }

    public long freeMemoryMb() {
        return Math.max(0, offer.getMemoryMb() - reservedMemoryMb);
    }

    public long freeGpuMillionths() {
        return Math.max(0, (long) gpus.size() * Units.WHOLE_GPU - reservedGpuMillionths);
    }

    private void book(Grant grant, int sign) {
        reservedCpuMillis += (long) sign * grant.getCpuMillis();
        reservedMemoryMb += (long) sign * grant.getMemoryMb();
        exclusiveHolders += grant.getExclusive() ? sign : 0;
        for (GpuShare share : grant.getGpusList()) {
            GpuLedger gpu = gpusById.get(share.getGpuId());
            if (gpu != null) {
                gpu.book(share, sign);
                reservedGpuMillionths += (long) sign * share.getMillionths();
            }
        }
    }
}
