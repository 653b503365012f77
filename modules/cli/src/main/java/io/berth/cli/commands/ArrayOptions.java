package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import io.berth.batch.script.IndexList;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** One job of many tasks. */
final class ArrayOptions {
    @Option(
            names = "--array",
            paramLabel = "RANGE",
            converter = IndicesConverter.class,
            description =
                    "FIRST-LAST[:STEP][%%MAX], or a list with commas: one task for each index, which replaces {index} in the command.")
    @Nullable
    IndexList tasks;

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
        request.setArray(tasks.range());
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

    static final class IndicesConverter implements ITypeConverter<IndexList> {
        @Override
        public IndexList convert(String text) {
            return Converters.parse(text, IndexList::parse);
        }
    }
}
