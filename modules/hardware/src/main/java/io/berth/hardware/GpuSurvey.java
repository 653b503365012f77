package io.berth.hardware;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads all of a machine's GPU sources side by side, into one inventory. Used by one thread at a time. */
final class GpuSurvey {
    /**
     * @param versionsByVendor of CUDA and of AMD's driver, as last seen
     * @param problem a sentence if a probe failed and no card at all was read, else empty
     */
    record Findings(
            List<Inventory.Entry> cards,
            List<ProbeResult> probes,
            Map<String, String> versionsByVendor,
            String problem) {}

    private final List<GpuSource> sources;
    private final Duration patience;
    private final Inventory inventory = new Inventory();
    private final Map<String, String> versionsByVendor = new HashMap<>();

    /** Cards are numbered in the order of the sources. */
    GpuSurvey(List<GpuSource> sources, Duration timeLimit) {
        this.sources = sources;
        // A probe may run its tool several times.
        this.patience = timeLimit.plus(timeLimit.dividedBy(2));
    }

    static List<GpuSource> sourcesOn(Platform platform) {
        return List.of(new GpuSource(new NvidiaSmi(platform)));
    }

    Findings take() {
        long began = System.nanoTime();
        sources.forEach(GpuSource::begin);
        List<GpuSource.Outcome> outcomes =
                sources.stream().map(source -> source.collect(began, patience)).toList();
        boolean anyRead = false;
        for (int source = 0; source < outcomes.size(); source++) {
            inventory.update(source, outcomes.get(source));
            Reading reading = outcomes.get(source).reading().orElse(Reading.NONE);
            anyRead |= reading.cards().stream().anyMatch(card -> !card.isLost());
            if (!reading.version().isEmpty() && !reading.cards().isEmpty()) {
                versionsByVendor.put(reading.cards().get(0).vendor(), reading.version());
            }
        }
        String gaps =
                outcomes.stream().flatMap(outcome -> outcome.gap().stream()).collect(Collectors.joining("; "));
        return new Findings(
                inventory.entries(),
                outcomes.stream().flatMap(outcome -> outcome.results().stream()).toList(),
                Map.copyOf(versionsByVendor),
                anyRead || gaps.isEmpty() ? "" : gaps + ". Run it by hand to check the driver.");
    }
}
