package io.berth.config;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Which of a machine's cards the node offers, and to how many slot jobs each. Indices count all of the machine's cards.
 *
 * @param allowed empty if every card is
 * @param slotsByIndex empty if every card has {@code slotsEach}
 */
public record GpuOffer(Optional<Set<Integer>> allowed, Optional<List<Integer>> slotsByIndex, int slotsEach) {
    private static final int DEFAULT_SLOTS = 1;
    private static final int MOST_SLOTS = 256;
    private static final int HIGHEST_INDEX = 1023;

    static GpuOffer read(Section root) {
        Optional<Set<Integer>> allowed =
                root.get("gpu_allow", GpuOffer::indices).orNone();
        if (root.written("gpu_slots").filter(Value::isList).isPresent()) {
            return new GpuOffer(
                    allowed,
                    root.get("gpu_slots", list -> list.each(GpuOffer::slotCount))
                            .orNone(),
                    DEFAULT_SLOTS);
        }
        return new GpuOffer(
                allowed,
                Optional.empty(),
                root.get("gpu_slots", GpuOffer::slotCount).orElse(DEFAULT_SLOTS));
    }

    public boolean allows(int index) {
        return allowed.map(indices -> indices.contains(index)).orElse(true);
    }

    /** A card that has appeared since the start, beyond the end of the list, has the default. */
    public int slots(int index) {
        return slotsByIndex
                .filter(list -> index < list.size())
                .map(list -> list.get(index))
                .orElse(slotsEach);
    }

    /** Whether it speaks of particular cards, and so can be wrong about the machine. */
    public boolean namesCards() {
        return allowed.isPresent() || slotsByIndex.isPresent();
    }

    /**
     * Throws {@link ConfigException} unless it fits a machine with that many cards.
     *
     * @param mustBeListed how many of them a list of slots must cover. A display chip or a slice beyond those has the default.
     */
    public void checkAgainst(int cards, int mustBeListed) {
        String machine = cards == 0 ? "no GPUs are declared or found" : "this machine has " + gpus(cards);
        String declare = "Declare the cards under 'gpus', or remove ";
        int listed = slotsByIndex.map(List::size).orElse(cards);
        if (listed < mustBeListed || listed > cards) {
            throw new ConfigException("gpu_slots lists " + gpus(listed) + ", but " + machine + ". "
                    + (cards == 0
                            ? declare + "gpu_slots."
                            : "Give a number for each card, allowed or not, or one number for all."));
        }
        int highest = allowed.orElse(Set.of()).stream().reduce(-1, Math::max);
        if (highest >= cards) {
            throw new ConfigException("gpu_allow names GPU " + highest + ", but " + machine + ". "
                    + (cards == 0 ? declare + "gpu_allow." : "Indices count from 0, up to " + (cards - 1) + "."));
        }
    }

    private static String gpus(int count) {
        return count + (count == 1 ? " GPU" : " GPUs");
    }

    private static Set<Integer> indices(Value list) {
        return Collections.unmodifiableSet(new TreeSet<>(list.each(GpuOffer::index)));
    }

    private static int index(Value value) {
        return value.wholeNumber(HIGHEST_INDEX, "a list of GPU indices, such as [2, 3]");
    }

    private static int slotCount(Value value) {
        return value.wholeNumber(
                MOST_SLOTS, "a number from 0 to " + MOST_SLOTS + ", or a list with one for each card, such as [4, 2]");
    }
}
