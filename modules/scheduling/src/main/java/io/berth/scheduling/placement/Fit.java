package io.berth.scheduling.placement;

import com.google.common.collect.ComparisonChain;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Whether one task fits one ledger, and on which cards. */
public final class Fit {
    private Fit() {}

    /** Whether {@link #find} would find a grant, at a small part of its cost. */
    public static boolean exists(Resources needs, NodeLedger ledger) {
        if (lacksCpus(needs, ledger)
                || lacksMemory(needs, ledger)
                || leastGpuMillionths(needs) > ledger.freeGpuMillionths()
                || isCrowded(needs, ledger)) {
            return false;
        }
        if (needs.getForcedGpusCount() > 0 || mixesVendors(ledger)) {
            return missingCards(needs, cardsWithRoom(needs, ledger)) <= 0;
        }
        int missing = needs.getGpuCount();
        for (int position = 0; missing > 0 && position < ledger.gpus().size(); position++) {
            missing -= ledger.gpus().get(position).hasRoomFor(needs) ? 1 : 0;
        }
        return missing == 0;
    }

    /** The size of a share by memory or slot is known only on a card. */
    public static long leastGpuMillionths(Resources needs) {
        return (long) needs.getGpuCount() * Math.max(1, needs.getGpuShareMillionths());
    }

    public static Optional<Grant> find(Resources needs, NodeLedger ledger) {
        return find(needs, ledger, Set.of());
    }

    public static Optional<Grant> find(Resources needs, NodeLedger ledger, Set<String> avoidedGpuIds) {
        if (lacksCpus(needs, ledger) || lacksMemory(needs, ledger) || isCrowded(needs, ledger)) {
            return Optional.empty();
        }
        List<GpuLedger> cards = cardsWithRoom(needs, ledger, avoidedGpuIds);
        if (missingCards(needs, cards) > 0) {
            return Optional.empty();
        }
        cards.sort(cardOrder(needs));
        return Optional.of(grant(
                needs,
                ledger,
                Wiring.best(
                        cards,
                        named(needs, cards),
                        needs.getGpuCount(),
                        ledger.hardware().strongestLink())));
    }

    /** Best first. There are several only for a share by memory or slot, whose size differs by card. */
    public static Stream<Grant> grantsOfEachSize(Resources needs, NodeLedger ledger) {
        Optional<Grant> best = find(needs, ledger);
        if (best.isEmpty() || needs.getGpuCount() != 1 || needs.getGpuShareMillionths() > 0) {
            return best.stream();
        }
        return cardsWithRoom(needs, ledger).stream()
                .sorted(cardOrder(needs))
                .map(card -> grant(needs, ledger, List.of(card)));
    }

    public static boolean lacksCpus(Resources needs, NodeLedger ledger) {
        return needs.getCpuMillis() > ledger.freeCpuMillis()
                || (needs.getExclusive() && ledger.withheld().cpuMillis() > 0);
    }

    public static boolean lacksMemory(Resources needs, NodeLedger ledger) {
        return needs.getMemoryMb() > ledger.freeMemoryMb();
    }

    /** Whether other tasks are in the way merely by being there. */
    public static boolean isCrowded(Resources needs, NodeLedger ledger) {
        return ledger.freeTasks() == 0
                || (needs.getExclusive() && !ledger.holdings().isEmpty());
    }

    /** For a task that needs several, only those of the vendor that comes nearest to having enough. */
    public static List<GpuLedger> cardsWithRoom(Resources needs, NodeLedger ledger) {
        return cardsWithRoom(needs, ledger, Set.of());
    }

    private static List<GpuLedger> cardsWithRoom(Resources needs, NodeLedger ledger, Set<String> avoidedGpuIds) {
        List<GpuLedger> cards = new ArrayList<>();
        if (needs.getGpuCount() > 0) {
            for (GpuLedger gpu : ledger.gpus()) {
                if (gpu.hasRoomFor(needs)
                        && !avoidedGpuIds.contains(gpu.device().getId())) {
                    cards.add(gpu);
                }
            }
        }
        return needs.getGpuCount() > 1 && mixesVendors(ledger) ? ofOneVendor(needs, cards) : cards;
    }

    private static boolean mixesVendors(NodeLedger ledger) {
        return ledger.hardware().vendors().size() > 1;
    }

    private static List<GpuLedger> ofOneVendor(Resources needs, List<GpuLedger> cards) {
        Map<String, List<GpuLedger>> byVendor = new LinkedHashMap<>();
        cards.forEach(card -> byVendor.computeIfAbsent(card.device().getVendor(), vendor -> new ArrayList<>())
                .add(card));
        return byVendor.values().stream()
                .min(Comparator.<List<GpuLedger>>comparingInt(own -> missingCards(needs, own))
                        .thenComparingInt(own -> -named(needs, own)))
                .orElse(cards);
    }

    /** How many of the cards the task forces or prefers. */
    private static int named(Resources needs, List<GpuLedger> cards) {
        int named = 0;
        for (GpuLedger card : cards) {
            int index = card.device().getIndex();
            named += needs.getForcedGpusList().contains(index)
                            || needs.getPreferredGpusList().contains(index)
                    ? 1
                    : 0;
        }
        return named;
    }

    /** How many more cards must have room, beside these, before the task has enough and all that it forces. */
    public static int missingCards(Resources needs, List<GpuLedger> cards) {
        int missingForced = needs.getForcedGpusCount();
        for (GpuLedger card : cards) {
            missingForced -= needs.getForcedGpusList().contains(card.device().getIndex()) ? 1 : 0;
        }
        return Math.max(missingForced, needs.getGpuCount() - cards.size());
    }

    /** After the cards that were named: the least loaded for a slot, else the tightest, so that whole cards stay free. */
    private static Comparator<GpuLedger> cardOrder(Resources needs) {
        List<Integer> forced = needs.getForcedGpusList();
        List<Integer> preferred = needs.getPreferredGpusList();
        int sign = needs.getGpuSlot() ? -1 : 1;
        return (one, other) -> ComparisonChain.start()
                .compare(placeIn(forced, one), placeIn(forced, other))
                .compare(placeIn(preferred, one), placeIn(preferred, other))
                .compareFalseFirst(isOneOfSeveralSlices(needs, one), isOneOfSeveralSlices(needs, other))
                .compare(sign * one.freeMillionths(), sign * other.freeMillionths())
                .compare(one.device().getIndex(), other.device().getIndex())
                .result();
    }

    /** One process can use only one MIG slice. */
    private static boolean isOneOfSeveralSlices(Resources needs, GpuLedger card) {
        return needs.getGpuCount() > 1 && !card.device().getParent().isEmpty();
    }

    private static int placeIn(List<Integer> indices, GpuLedger card) {
        int place = indices.isEmpty() ? 0 : indices.indexOf(card.device().getIndex());
        return place < 0 ? indices.size() : place;
    }

    private static Grant grant(Resources needs, NodeLedger ledger, List<GpuLedger> cards) {
        Grant.Builder grant =
                Grant.newBuilder().setCpuMillis(needs.getCpuMillis()).setMemoryMb(needs.getMemoryMb());
        for (GpuLedger card : cards) {
            grant.addGpus(GpuShare.newBuilder()
                    .setGpuId(card.device().getId())
                    .setIndex(card.device().getIndex())
                    .setMillionths(card.millionthsFor(needs))
                    .setMemoryMb(needs.getGpuMemoryMb()));
        }
        if (needs.getExclusive()) {
            grant.setExclusive(true)
                    .setCpuMillis(ledger.offer().getCpuMillis())
                    .setIdledGpus(ledger.gpus().size() - cards.size());
        }
        return grant.build();
    }
}
