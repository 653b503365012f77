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
        Reading<Integer> cpus = fields.get("cpus", value -> value.positiveNumber(MOST_CPUS));
        Reading<List<DeclaredGpu>> gpus = DeclaredGpu.readAll(fields);
        return new PilotSize(
                granted
                        ? OptionalInt.of(cpus.orElse(1))
                        : cpus.orDetected().map(OptionalInt::of).orElse(OptionalInt.empty()),
                Settings.optional(Settings.memory(fields).orDetected()),
                granted ? Optional.of(gpus.orElse(List.of())) : gpus.orDetected(),
                fields.get("walltime", Value::duration).orElse(granted ? Duration.ofHours(1) : Duration.ZERO),
                fields.get("max_jobs", Value::wholeNumber).orElse(0));
    }
}
