package io.berth.cli.commands;

import io.berth.api.v1.UpdateJobRequest;
import io.berth.config.Durations;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Give a waiting or running job more or less time.",
            "Its resources cannot be changed: cancel it, and submit it again."
        },
        footer = {"  berth jobs update 42 --walltime 12h", "  berth jobs update 42 --walltime 0    # no limit"})
public final class UpdateCommand implements BerthCommand {
    @Parameters(paramLabel = "ID", description = "The job.")
    String id = "";

    @Option(
            names = {"-w", "--walltime"},
            paramLabel = "DURATION",
            converter = Converters.Span.class,
            description = "The new limit, counted from each attempt's start; 0 is none.")
    @Nullable
    Duration walltime;

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        if (walltime == null) {
            throw new UsageException("give --walltime, which is all that this can change");
        }
        UpdateJobRequest change = UpdateJobRequest.newBuilder()
                .setId(id)
                .setWalltimeSeconds(Math.toIntExact(walltime.toSeconds()))
                .build();
        new JobChanges(invocation, json.enabled)
                .update(change, walltime.isZero() ? "no walltime" : "walltime " + Durations.format(walltime));
        return OK;
    }
}
