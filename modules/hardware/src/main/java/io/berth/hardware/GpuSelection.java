package io.berth.hardware;

import io.berth.api.Text;
import io.berth.api.records.GpuDevice;
import io.berth.config.GpuOffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Decides which of the cards that were found the node offers. Pure. */
final class GpuSelection {
    private final Platform platform;
    private final GpuOffer offer;
    private final boolean declared;

    GpuSelection(Platform platform, GpuOffer offer, boolean declared) {
        this.platform = platform;
        this.offer = offer;
        this.declared = declared;
    }

    /** By index. */
    List<InstalledGpu> judge(GpuSurvey.Findings findings) {
        Map<String, List<Inventory.Entry>> byVendor = findings.cards().stream()
                .collect(Collectors.groupingBy(entry -> entry.card().vendor()));
        List<InstalledGpu> judged = new ArrayList<>();
        byVendor.forEach((vendor, entries) -> {
            List<List<Card>> cards = asMasksCountThem(entries);
            List<DeviceMask> masks =
                    DeviceMask.inherited(platform, vendor, cards.size(), byVendor.containsKey(Vendors.NVIDIA));
            Map<String, Card> visible = visible(cards, masks);
            for (Inventory.Entry entry : entries) {
                Card card = visible.getOrDefault(entry.card().id(), entry.card());
                String leftOut = visible.containsKey(card.id()) ? whyLeftOut(entry, findings) : outside(masks);
                GpuDevice device = card.device().toBuilder()
                        .setSlots(offer.slots(card.device().getIndex()))
                        .build();
                judged.add(new InstalledGpu(device, card.sample(), entry.probe(), card.address(), leftOut));
            }
        });
        judged.sort(Comparator.comparingInt(gpu -> gpu.device().getIndex()));
        return judged;
    }

    /** A card that appeared later cannot have been meant, and comes last. */
    private static List<List<Card>> asMasksCountThem(List<Inventory.Entry> entries) {
        Map<String, List<Card>> byWholeCard = new LinkedHashMap<>();
        entries.stream()
                .sorted(Comparator.comparingInt(Inventory.Entry::rank))
                .map(Inventory.Entry::card)
                .forEach(card -> byWholeCard
                        .computeIfAbsent(card.wholeId(), id -> new ArrayList<>())
                        .add(card));
        return List.copyOf(byWholeCard.values());
    }

    private Map<String, Card> visible(List<List<Card>> cards, List<DeviceMask> masks) {
        List<List<Card>> left = cards;
        for (DeviceMask mask : masks) {
            List<List<Card>> selected = mask.select(left);
            left = declared && selected.size() < mask.names().size() ? renamed(left, mask) : selected;
        }
        return left.stream()
                .flatMap(List::stream)
                .collect(Collectors.toMap(Card::id, card -> card, (first, again) -> first));
    }

    /** One card is declared, say, and the mask is "3": the declaration is of what was granted, not of the machine. */
    private static List<List<Card>> renamed(List<List<Card>> cards, DeviceMask mask) {
        return IntStream.range(0, Math.min(cards.size(), mask.names().size()))
                .mapToObj(place -> {
                    Card card = cards.get(place).get(0);
                    return List.of(card.with(
                            card.device().toBuilder().setSelector(mask.names().get(place))));
                })
                .toList();
    }

    private static String outside(List<DeviceMask> masks) {
        return masks.stream()
                .map(mask -> mask.variable() + "=" + Text.abbreviate(mask.value(), 100))
                .collect(Collectors.joining(" and ", "is hidden by the inherited ", ""));
    }

    private String whyLeftOut(Inventory.Entry entry, GpuSurvey.Findings findings) {
        if (offer.allowed().isPresent()) {
            if (!offer.allows(entry.card().device().getIndex())) {
                return "is not in gpu_allow";
            }
            return isDisplayChip(entry.card()) && mayHaveAnothersIndex(entry, findings)
                    ? "is a display chip, and a probe that fails may hide the GPU that gpu_allow means"
                    : "";
        }
        if (declared || !isDisplayChip(entry.card())) {
            return "";
        }
        if (findings.cards().stream().anyMatch(other -> !isDisplayChip(other.card()))) {
            return "is a display chip beside a stronger GPU, and gpu_allow does not name it";
        }
        return findings.failingSources().stream().anyMatch(source -> source != entry.source())
                ? "is a display chip, and a probe that fails may hide a stronger GPU"
                : "";
    }

    private static boolean mayHaveAnothersIndex(Inventory.Entry entry, GpuSurvey.Findings findings) {
        return findings.failingSources().stream()
                .filter(source -> source < entry.source())
                .anyMatch(source -> findings.cards().stream().noneMatch(other -> other.source() == source));
    }

    /** A job that asks for a GPU would be let down by one of these. */
    private static boolean isDisplayChip(Card card) {
        return switch (card.vendor()) {
            case Vendors.INTEL, Vendors.AMD -> card.device().getUnifiedMemory();
            default -> card.vendor().equals(Vendors.GENERIC);
        };
    }
}
