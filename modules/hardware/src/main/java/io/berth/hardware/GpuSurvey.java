package io.berth.hardware;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads all of a machine's GPU sources side by side, into one inventory. Used by one thread at a time. */
final class GpuSurvey {
    /**
     * @param versionsByVendor of CUDA and of AMD's driver, as last seen
     * @param failingSources by their places in the list
     * @param problem a sentence if a probe failed and no card at all was read, else empty
     */
    record Findings(
            List<Inventory.Entry> cards,
            List<ProbeResult> probes,
            Map<String, String> versionsByVendor,
            Set<Integer> failingSources,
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

    static List<GpuSource> sourcesOn(Platform platform, int hostMemoryMb) {
        GpuProbe nvidia = new NvidiaSmi(platform);
        GpuProbe intel = new XpuSmi(platform);
        return switch (platform.os()) {
            case "darwin" -> List.of(new GpuSource(new MacDisplays(platform, hostMemoryMb)));
            case "windows" ->
                List.of(
                        new GpuSource(nvidia),
                        new GpuSource(intel),
                        new GpuSource(
                                new WindowsAdapters(platform, Map.of(Vendors.NVIDIA, nvidia, Vendors.INTEL, intel))));
            default ->
                List.of(
                        new GpuSource(new Jetson(platform, hostMemoryMb), nvidia),
                        new GpuSource(new AmdSmi(platform), new RocmSmi(platform)),
                        new GpuSource(intel, new IntelOnLinux(platform, IntelOnLinux::namesFromOshi)));
        };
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
                IntStream.range(0, outcomes.size())
                        .filter(source -> outcomes.get(source).gap().isPresent())
                        .boxed()
                        .collect(Collectors.toSet()),
                anyRead || gaps.isEmpty() ? "" : gaps + ". Run it by hand to check the driver.");
    }
}
