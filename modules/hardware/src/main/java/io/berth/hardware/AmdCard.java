package io.berth.hardware;

import io.berth.api.records.GpuDevice;
import io.berth.api.records.GpuSample;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A card as either of AMD's tools describes it. It is known by its address, which both give and which, unlike its
 * serial number, every card has.
 *
 * @param number the tool's own
 * @param node its place in the kernel driver's topology, which newer releases tell
 * @param serial hexadecimal
 */
record AmdCard(
        int number,
        String address,
        OptionalInt node,
        String serial,
        String model,
        OptionalInt memoryMb,
        GpuSample sample) {
    /** Neither tool says whether a GPU is part of the CPU. No card that ROCm supports is this small. */
    private static final int LARGEST_INTEGRATED_MB = 2048;

    private static final Pattern NO_NAME = Pattern.compile("(?i)N/A|(0x)?\\p{XDigit}{1,8}");
    private static final Pattern SERIAL = Pattern.compile("0x(\\p{XDigit}{1,16})");

    /** In the order of HIP, which follows the driver's nodes and not the bus. */
    static List<Card> cards(List<AmdCard> found, Topology topology) {
        boolean nodesKnown = found.stream().allMatch(card -> card.node.isPresent());
        List<AmdCard> ordered = found.stream()
                .sorted(Comparator.comparingInt(card -> nodesKnown ? card.node.getAsInt() : card.number))
                .toList();
        Map<Integer, String> ids = new HashMap<>();
        Set<String> taken = new HashSet<>();
        for (AmdCard card : ordered) {
            String id = card.address.isEmpty() ? "amd-" + card.number : "amd@" + card.address;
            // The partitions of one card can share its address.
            ids.put(card.number, taken.add(id) ? id : id + "#" + card.number);
        }
        return ordered.stream()
                .map(card -> card.card(Objects.requireNonNull(ids.get(card.number)), topology.links(card.number, ids)))
                .toList();
    }

    private Card card(String id, Map<String, Integer> links) {
        // Without its database of names, a tool gives a PCI id for one.
        GpuDevice.Builder device = Card.device(
                        Vendors.AMD, id, NO_NAME.matcher(model).matches() ? "" : model, memoryMb)
                .putAllLinks(links)
                .setUnifiedMemory(memoryMb.orElse(Integer.MAX_VALUE) <= LARGEST_INTEGRATED_MB);
        Matcher digits = SERIAL.matcher(serial);
        return new Card(device, sample.toBuilder(), address)
                .alsoCalled(digits.matches() ? "GPU-%016x".formatted(Long.parseUnsignedLong(digits.group(1), 16)) : "");
    }
}
