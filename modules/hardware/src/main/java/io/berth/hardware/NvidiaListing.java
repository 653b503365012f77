package io.berth.hardware;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The output of {@code nvidia-smi -L}. Pure.
 *
 * @param slicesByCard by the UUID of each card that answers, then by the slice's number on that card
 */
record NvidiaListing(Map<String, Map<Integer, Slice>> slicesByCard) {
    static final NvidiaListing NONE = new NvidiaListing(Map.of());

    private static final Pattern CARD = Pattern.compile("GPU \\d+: .* \\(UUID: (\\w[\\w-]*)\\)");
    private static final Pattern SLICE = Pattern.compile("MIG (\\S+) +Device +(\\d{1,3}): \\(UUID: ([\\w/-]+)\\)");

    /** The profile is a word such as {@code 1g.10gb}. */
    record Slice(String uuid, String profile) {}

    static NvidiaListing parse(String output) {
        Map<String, Map<Integer, Slice>> slicesByCard = new LinkedHashMap<>();
        Map<Integer, Slice> slices = new TreeMap<>();
        for (String line : output.lines().map(String::strip).toList()) {
            Matcher card = CARD.matcher(line);
            Matcher slice = SLICE.matcher(line);
            if (card.matches()) {
                slices = new TreeMap<>();
                slicesByCard.put(card.group(1), slices);
            } else if (slice.matches()) {
                slices.put(Integer.parseInt(slice.group(2)), new Slice(slice.group(3), slice.group(1)));
            }
        }
        return new NvidiaListing(slicesByCard);
    }

    Optional<Slice> slice(String cardUuid, int number) {
        return Optional.ofNullable(slicesByCard.getOrDefault(cardUuid, Map.of()).get(number));
    }
}
