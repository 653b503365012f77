package io.berth.config;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * What a pool declares of each pilot, and asks its batch system for. What is empty is whatever the pilot finds.
 *
 * @param walltime zero is no limit
 * @param maxJobs tasks at once; 0 is no limit
 */
public record PilotSize(
        OptionalInt cpus, OptionalLong memoryMb, Optional<List<DeclaredGpu>> gpus, Duration walltime, int maxJobs) {
    private static final int MOST_CPUS = 100_000;

    /** A batch system grants one CPU and no GPU unless it is asked for more, and wants a time limit. */
    static PilotSize read(Section fields, BatchKind kind) {
        boolean granted = kind != BatchKind.SSH;
        Optional<Integer> cpus = fields.get("cpus").map(value -> value.positiveNumber(MOST_CPUS));
        return new PilotSize(
                cpus.map(OptionalInt::of).orElse(granted ? OptionalInt.of(1) : OptionalInt.empty()),
                fields.get("memory").stream().mapToLong(Settings::memory).findFirst(),
                fields.get("gpus")
                        .map(value -> DeclaredGpu.readAll(value, fields))
                        .or(() -> granted ? Optional.of(List.of()) : Optional.empty()),
                fields.get("walltime").map(Value::duration).orElse(granted ? Duration.ofHours(1) : Duration.ZERO),
                fields.get("max_jobs")
                        .map(value -> value.wholeNumber(Integer.MAX_VALUE))
                        .orElse(0));
    }
}
