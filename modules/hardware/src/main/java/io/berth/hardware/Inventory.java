package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Every card that has been seen since the start, under an index that stays its own. A card that is lost or cannot be
 * read stays, with a clause that says so, since a job may hold it. Pure, and used by one thread at a time.
 */
final class Inventory {
    /**
     * @param source which of the sources reports it
     * @param ordinal what its vendor's libraries call it, or the card that it is a slice of, at present
     * @param rank orders the cards as their ordinals did when they were first seen, which is what an inherited mask meant
     */
    record Entry(Card card, int source, String probe, int ordinal, int rank) {
        Entry with(Card changed) {
            return new Entry(changed, source, probe, ordinal, rank);
        }
    }

    private final SortedMap<Integer, Entry> byIndex = new TreeMap<>();

    void update(int source, GpuSource.Outcome outcome) {
        List<Card> seen = outcome.reading().map(Reading::cards).orElse(List.of()).stream()
                .flatMap(card -> card.isLost() ? identify(source, card) : Stream.of(card))
                .toList();
        Set<String> seenIds = seen.stream().map(Card::id).collect(Collectors.toSet());
        Set<String> seenAddresses = seen.stream().map(Card::address).collect(Collectors.toSet());
        Map<Integer, Entry> vacated = new TreeMap<>();
        for (int index : List.copyOf(byIndex.keySet())) {
            Entry entry = Objects.requireNonNull(byIndex.get(index));
            Card card = entry.card();
            if (entry.source() != source || seenIds.contains(card.id())) {
                continue;
            }
            if (!card.address().isEmpty() && seenAddresses.contains(card.address())) {
                // It was swapped for another, or cut into other slices.
                vacated.put(index, byIndex.remove(index));
            } else {
                byIndex.put(
                        index,
                        entry.with(outcome.gap()
                                .map(gap -> card.unread("cannot be read: " + gap))
                                .orElseGet(() -> card.faulty("has disappeared"))));
            }
        }
        Map<String, Integer> ordinals = ordinals(seen);
        int firstNewRank = Stream.concat(byIndex.values().stream(), vacated.values().stream())
                        .mapToInt(Entry::rank)
                        .max()
                        .orElse(-1)
                + 1;
        List<Entry> displaced = seen.isEmpty() || !vacated.isEmpty() ? List.of() : makeWayFor(source);
        for (Card card : inOrderOfNumbering(seen)) {
            int index = indexFor(card, vacated);
            int ordinal = ordinals.getOrDefault(card.id(), 0);
            Entry before = byIndex.getOrDefault(index, vacated.get(index));
            boolean samePlace = before != null && before.card().address().equals(card.address());
            int rank = before != null && samePlace ? before.rank() : firstNewRank + ordinal;
            byIndex.put(index, new Entry(card, source, outcome.probe(), ordinal, rank));
        }
        displaced.forEach(entry -> byIndex.put(indexFor(entry.card(), vacated), entry));
    }

    /**
     * A source's first cards get the indices that they would have had at the start, since that is what the settings mean.
     * Returns the entries that were in their way.
     */
    private List<Entry> makeWayFor(int source) {
        if (byIndex.values().stream().anyMatch(entry -> entry.source() == source)) {
            return List.of();
        }
        List<Entry> later = byIndex.values().stream()
                .filter(entry -> entry.source() > source)
                .toList();
        byIndex.values().removeAll(later);
        return later;
    }

    /** A card's first slice takes its place and the others come last, so that slicing one card renumbers no other. */
    private static List<Card> inOrderOfNumbering(List<Card> cards) {
        List<Card> firsts = new ArrayList<>();
        List<Card> others = new ArrayList<>();
        Set<String> placed = new HashSet<>();
        for (Card card : cards.stream()
                .sorted(Comparator.comparing(Card::address, PciAddress.BUS_ORDER))
                .toList()) {
            (placed.add(card.wholeId()) ? firsts : others).add(card);
        }
        firsts.addAll(others);
        return firsts;
    }

    /** By index. Each device has its index, and a selector only where its vendor's cards cannot go by their places. */
    List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        Map<String, Boolean> goByPlace = new HashMap<>();
        byIndex.forEach((index, entry) -> {
            GpuDevice.Builder device = entry.card().device().toBuilder().setIndex(index);
            if (goByPlace.computeIfAbsent(device.getVendor(), this::canGoByPlace)) {
                device.clearSelector();
            } else if (device.getSelector().isEmpty()) {
                device.setSelector(Integer.toString(entry.ordinal()));
            }
            entries.add(entry.with(entry.card().with(device)));
        });
        return entries;
    }

    /** A library may or may not count a faulty card, or one that has MIG on. */
    private boolean canGoByPlace(String vendor) {
        List<Entry> own = byIndex.values().stream()
                .filter(entry -> entry.card().vendor().equals(vendor))
                .toList();
        return IntStream.range(0, own.size()).allMatch(place -> {
            Card card = own.get(place).card();
            return own.get(place).ordinal() == place
                    && !MigSlices.isOn(card)
                    && card.sample().getFault().isEmpty();
        });
    }

    /** What was at its address. If nothing is known to have been, it still holds its place among the indices. */
    private Stream<Card> identify(int source, Card lost) {
        List<Card> known = byIndex.values().stream()
                .filter(entry ->
                        entry.source() == source && entry.card().address().equals(lost.address()))
                .map(entry -> entry.card().faulty(lost.sample().getFault()))
                .toList();
        return known.isEmpty()
                ? Stream.of(lost.with(lost.device().toBuilder().setId(lost.vendor() + "@" + lost.address())))
                : known.stream();
    }

    private static Map<String, Integer> ordinals(List<Card> cards) {
        Map<String, Map<String, Integer>> wholeCardsByVendor = new HashMap<>();
        Map<String, Integer> ordinals = new HashMap<>();
        for (Card card : cards) {
            Map<String, Integer> wholeCards =
                    wholeCardsByVendor.computeIfAbsent(card.vendor(), vendor -> new HashMap<>());
            wholeCards.putIfAbsent(card.wholeId(), wholeCards.size());
            ordinals.put(card.id(), wholeCards.get(card.wholeId()));
        }
        return ordinals;
    }

    /** Its own, or one that its address had, or else the lowest that nothing has a claim to. */
    private int indexFor(Card card, Map<Integer, Entry> vacated) {
        Stream<Map.Entry<Integer, Entry>> own = byIndex.entrySet().stream()
                .filter(held -> held.getValue().card().id().equals(card.id()));
        Stream<Map.Entry<Integer, Entry>> inherited = vacated.entrySet().stream()
                .filter(held ->
                        held.getValue().card().address().equals(card.address()) && !byIndex.containsKey(held.getKey()));
        return Stream.concat(own, inherited)
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseGet(() -> IntStream.iterate(0, index -> index + 1)
                        .filter(index -> !byIndex.containsKey(index) && !vacated.containsKey(index))
                        .findFirst()
                        .orElseThrow());
    }
}
