package io.berth.scheduling.placement;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.berth.api.Units;
import io.berth.api.records.AttemptId;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.NodeRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node offers and who holds it. Nothing free is ever negative, though a node may come back with less than its
 * running attempts were granted.
 */
public final class NodeLedger {
    private final Hardware hardware;
    private final NodeRecord offer;
    private final Withheld withheld;
    private final Map<AttemptId, Holding> holdings = new LinkedHashMap<>();
    private final List<GpuLedger> gpus = new ArrayList<>();
    private long reservedCpuMillis;
    private long reservedMemoryMb;
    private long freeGpuMillionths;
    private int exclusiveHolders;

    NodeLedger(Hardware hardware, Withheld withheld, Collection<Holding> held) {
        this.hardware = hardware;
        this.withheld = withheld;
        this.offer = hardware.offer();
        for (Hardware.Card card : hardware.cards()) {
            gpus.add(new GpuLedger(card, withheld.gpus().getOrDefault(card.device.getId(), "")));
        }
        this.freeGpuMillionths = (long) gpus.size() * Units.WHOLE_GPU;
        held.forEach(this::reserve);
    }

    Hardware hardware() {
        return hardware;
    }

    public NodeRecord offer() {
        return offer;
    }

    public Withheld withheld() {
        return withheld;
    }

    public NodeLedger copy() {
        return new NodeLedger(hardware, withheld, holdings());
    }

    /** A copy as it will be at that time if nothing else starts. */
    public NodeLedger at(long time) {
        return new NodeLedger(
                hardware,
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
            GpuLedger gpu = findGpu(share);
            checkState(
                    gpu != null && gpu.hasRoomFor(share.getMillionths(), share.getMemoryMb()),
                    "GPU %s over-granted on %s",
                    share.getGpuId(),
                    node);
        }
    }

    public void reserve(Holding holding) {
        checkState(holdings.put(holding.attempt(), holding) == null, "attempt %s holds two grants", holding.attempt());
        book(holding, 1);
    }

    /** Returns whether the attempt held anything here. */
    public boolean release(AttemptId attempt) {
        Holding holding = holdings.remove(attempt);
        if (holding != null) {
            book(holding, -1);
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
        return holdings.values().stream().sorted(Comparator.comparing(Holding::attempt, Holding.BY_ATTEMPT));
    }

    public List<GpuLedger> gpus() {
        return gpus;
    }

    /** The card of a share that was just found here. */
    public GpuLedger gpu(GpuShare share) {
        return requireNonNull(findGpu(share));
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
        return freeGpuMillionths;
    }

    private @Nullable GpuLedger findGpu(GpuShare share) {
        Hardware.Card card = hardware.card(share.getGpuId());
        return card == null ? null : gpus.get(card.position);
    }

    private void book(Holding holding, int sign) {
        Grant grant = holding.grant();
        reservedCpuMillis += (long) sign * grant.getCpuMillis();
        reservedMemoryMb += (long) sign * grant.getMemoryMb();
        exclusiveHolders += grant.getExclusive() ? sign : 0;
        for (GpuShare share : grant.getGpusList()) {
            GpuLedger gpu = findGpu(share);
            if (gpu != null) {
                freeGpuMillionths -= Math.max(0, gpu.freeMillionths());
                if (sign > 0) {
                    gpu.add(holding, share);
                } else {
                    gpu.remove(holding);
                }
                freeGpuMillionths += Math.max(0, gpu.freeMillionths());
            }
        }
    }
}
