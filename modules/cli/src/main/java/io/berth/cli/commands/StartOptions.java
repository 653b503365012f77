package io.berth.cli.commands;

import io.berth.api.v1.SubmitRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a job waits for, besides resources. */
final class StartOptions {
    @Option(names = "--hold", description = "Wait for `berth jobs release`.")
    boolean hold;

    @Option(
            names = "--delay",
            paramLabel = "DURATION",
            converter = Converters.Span.class,
            description = "Start no sooner than this from now.")
    @Nullable
    Duration delay;

    @Option(
            names = "--after",
            paramLabel = "ID",
            split = ",",
            converter = Converters.JobId.class,
            description = "Start once these jobs have succeeded, such as 41,42; fail if one does not.")
    List<String> after = new ArrayList<>();

    @Option(
            names = "--after-any",
            paramLabel = "ID",
            split = ",",
            converter = Converters.JobId.class,
            description = "Start once these jobs have ended in any way.")
    List<String> afterAny = new ArrayList<>();

    void addTo(SubmitRequest.Builder request) {
        request.setHold(hold)
                .setDelaySeconds(delay == null ? 0 : Math.toIntExact(delay.toSeconds()))
                .addAllAfter(after)
                .addAllAfterAny(afterAny);
    }
}
