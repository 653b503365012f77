package io.berth.scheduling.placement;

import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Whether one task fits one ledger, and on which cards. */
public final class Fit {
    /** The tightest card first, so that whole cards stay free. */
    private static final Comparator<GpuLedger> CARD_ORDER = Comparator.comparingInt(GpuLedger::freeMillionths)
            .thenComparingInt(gpu -> gpu.device().getIndex());

    private Fit() {}

    public static Optional<Grant> find(Resources needs, NodeLedger ledger) {
        if (lacksCpus(needs, ledger) || lacksMemory(needs, ledger)) {
            return Optional.empty();
        }
        List<GpuLedger> cards = cardsWithRoom(needs, ledger);
        if (cards.size() < needs.getGpuCount()) {
            return Optional.empty();
        }
        Grant.Builder grant =
                Grant.newBuilder().setCpuMillis(needs.getCpuMillis()).setMemoryMb(needs.getMemoryMb());
        cards.sort(CARD_ORDER);
        for (GpuLedger card : cards.subList(0, needs.getGpuCount())) {
            grant.addGpus(GpuShare.newBuilder()
                    .setGpuId(card.device().getId())
                    .setIndex(card.device().getIndex())
                    .setMillionths(needs.getGpuShareMillionths()));
        }
        return Optional.of(grant.build());
    }

    public static boolean lacksCpus(Resources needs, NodeLedger ledger) {
        return needs.getCpuMillis() > Math.max(0, ledger.freeCpuMillis());
    }

    public static boolean lacksMemory(Resources needs, NodeLedger ledger) {
        return needs.getMemoryMb() > Math.max(0, ledger.freeMemoryMb());
    }

    public static List<GpuLedger> cardsWithRoom(Resources needs, NodeLedger ledger) {
        List<GpuLedger> cards = new ArrayList<>();
        if (needs.getGpuCount() > 0) {
            for (GpuLedger gpu : ledger.gpus()) {
                if (gpu.freeMillionths() >= needs.getGpuShareMillionths()) {
                    cards.add(gpu);
                }
            }
        }
        return cards;
    }
}
