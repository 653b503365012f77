package io.berth.hardware;

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A variable that the node inherited, from Slurm for one, and that limits which of a vendor's cards it may use. Pure.
 *
 * @param names each a number or the start of a UUID
 */
record DeviceMask(String variable, String value, List<String> names) {
    private static final String CUDA = "CUDA_VISIBLE_DEVICES";
    private static final Pattern NUMBER = Pattern.compile("\\d{1,6}");
    private static final Pattern UUID = Pattern.compile("(GPU|MIG)-[\\w/-]+");

    /**
     * In the order in which the vendor's libraries apply them, each to what the last has left.
     *
     * @param cards how many the vendor has here
     */
    static List<DeviceMask> inherited(Platform platform, String vendor, int cards, boolean besideNvidia) {
        return switch (vendor) {
            case Vendors.AMD -> amd(platform, besideNvidia);
            case Vendors.INTEL ->
                Stream.concat(
                                list(platform, "ZE_AFFINITY_MASK").filter(mask -> !mask.value.isEmpty()).stream(),
                                platform
                                        .variable("ONEAPI_DEVICE_SELECTOR")
                                        .filter(value -> !value.isBlank())
                                        .map(value -> oneApi(value, cards))
                                        .stream())
                        .toList();
            case Vendors.APPLE -> list(platform, "METAL_DEVICE_INDEX").stream().toList();
            default -> list(platform, CUDA).stream().toList();
        };
    }

    /**
     * Slurm gives the same numbers in three variables, which are not to be applied one after another. HIP takes an empty
     * list for none.
     */
    private static List<DeviceMask> amd(Platform platform, boolean besideNvidia) {
        List<DeviceMask> masks = Stream.concat(
                        list(platform, "ROCR_VISIBLE_DEVICES").stream(),
                        list(platform, "HIP_VISIBLE_DEVICES").filter(mask -> !mask.value.isEmpty()).stream())
                .toList();
        if (!masks.isEmpty()) {
            return masks;
        }
        return (besideNvidia ? Stream.of("GPU_DEVICE_ORDINAL") : Stream.of("GPU_DEVICE_ORDINAL", CUDA))
                .flatMap(variable -> list(platform, variable).stream())
                .filter(mask -> !mask.value.isEmpty())
                .limit(1)
                .toList();
    }

    /** As CUDA reads one: up to the first word that names no device, such as -1 or NoDevFiles. */
    private static Optional<DeviceMask> list(Platform platform, String variable) {
        return platform.variable(variable)
                .map(value -> new DeviceMask(
                        variable,
                        value,
                        words(value)
                                .takeWhile(NUMBER.asMatchPredicate().or(UUID.asMatchPredicate()))
                                .distinct()
                                .toList()));
    }

    /** Terms such as {@code level_zero:0,1}, {@code *:gpu} and {@code !level_zero:2}, between semicolons. */
    private static DeviceMask oneApi(String value, int cards) {
        List<String> all = IntStream.range(0, cards).mapToObj(Integer::toString).toList();
        List<String> terms = List.of(value.toLowerCase(Locale.ROOT).split(";"));
        Set<String> chosen =
                new LinkedHashSet<>(terms.stream().allMatch(term -> term.startsWith("!")) ? all : List.of());
        Set<String> refused = new HashSet<>();
        for (String term : terms) {
            String[] backendAndDevices = term.replace("!", "").split(":", 2);
            if (backendAndDevices.length == 2 && Set.of("level_zero", "*").contains(backendAndDevices[0].strip())) {
                words(backendAndDevices[1])
                        .flatMap(word -> word.equals("*") || word.equals("gpu") ? all.stream() : Stream.of(word))
                        .filter(NUMBER.asMatchPredicate())
                        .forEach((term.startsWith("!") ? refused : chosen)::add);
            }
        }
        chosen.removeAll(refused);
        return new DeviceMask("ONEAPI_DEVICE_SELECTOR", value, List.copyOf(chosen));
    }

    /** Intel writes a tile after its card, as in 0.1. */
    private static Stream<String> words(String list) {
        return Arrays.stream(list.split(",")).map(word -> word.strip().replaceFirst("\\..*", ""));
    }

    /**
     * In the mask's order, and up to the first name that fits none.
     *
     * @param cards each is a card, or all of its slices
     */
    List<List<Card>> select(List<List<Card>> cards) {
        return names.stream()
                .map(name -> named(name, cards))
                .takeWhile(found -> !found.isEmpty())
                .toList();
    }

    private static List<Card> named(String name, List<List<Card>> cards) {
        if (NUMBER.matcher(name).matches()) {
            int number = Integer.parseInt(name);
            return number < cards.size() ? cards.get(number) : List.of();
        }
        return cards.stream()
                .flatMap(List::stream)
                .filter(card -> Stream.of(card.id(), card.device().getParent(), card.alias())
                        .anyMatch(own -> own.regionMatches(true, 0, name, 0, name.length())))
                .toList();
    }
}
