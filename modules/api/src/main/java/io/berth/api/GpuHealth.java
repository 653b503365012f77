package io.berth.api;

import io.berth.api.records.GpuSample;
import java.util.Optional;

/** What a sample says against a card. Each answer is a clause whose subject is the card. */
public final class GpuHealth {
    private GpuHealth() {}

    /** Why it takes no new job. */
    public static Optional<String> objection(GpuSample gpu) {
        return sickness(gpu).or(() -> unlessEmpty(gpu.getOutsider()));
    }

    public static Optional<String> sickness(GpuSample gpu) {
        return unlessEmpty(gpu.getFault()).or(() -> unlessEmpty(gpu.getUnread()));
    }

    public static String sentence(int index, String clause) {
        return "GPU " + index + " " + clause;
    }

    private static Optional<String> unlessEmpty(String clause) {
        return clause.isEmpty() ? Optional.empty() : Optional.of(clause);
    }
}
