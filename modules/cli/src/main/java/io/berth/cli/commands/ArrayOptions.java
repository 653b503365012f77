package io.berth.cli.commands;

import io.berth.api.v1.ArrayRange;
import io.berth.api.v1.SubmitRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** One job of many tasks. */
final class ArrayOptions {
    @Option(
            names = "--array",
            paramLabel = "RANGE",
            converter = TaskRange.Converter.class,
            description = "FIRST-LAST[:STEP][%%MAX]: one task for each index, which replaces {index} in the command.")
    @Nullable
    TaskRange tasks;

    @Option(
            names = "--max-running",
            paramLabel = "N",
            converter = Converters.Ordinal.class,
            description = "Run at most this many of its tasks at once.")
    int maxRunning;

    void addTo(SubmitRequest.Builder request) {
        request.setMaxRunning(maxRunning);
        if (tasks == null) {
            return;
        }
        request.setArray(ArrayRange.newBuilder()
                .setFirst(tasks.first())
                .setLast(tasks.last())
                .setStep(tasks.step()));
        if (tasks.maxRunning() > 0) {
            if (maxRunning > 0 && maxRunning != tasks.maxRunning()) {
                throw new UsageException("--array's %" + tasks.maxRunning() + " and --max-running " + maxRunning
                        + " disagree; give only one");
            }
            request.setMaxRunning(tasks.maxRunning());
        }
    }

    /** For a job with one command, which has no other way to have several tasks. */
    void requireRangeIfCapped() {
        if (maxRunning > 0 && tasks == null) {
            throw new UsageException("--max-running needs --array or --from");
        }
    }
}
