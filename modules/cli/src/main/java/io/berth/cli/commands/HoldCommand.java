package io.berth.cli.commands;

import io.berth.api.v1.UpdateJobRequest;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Keep waiting jobs from starting.",
        footer = {"  berth jobs hold 42 43", "  berth jobs release 42 43"})
public final class HoldCommand implements BerthCommand {
    @Parameters(paramLabel = "ID", arity = "1..*", description = "The jobs.")
    List<String> ids = new ArrayList<>();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        return new JobChanges(invocation, json.enabled)
                .updateEach(ids, UpdateJobRequest.newBuilder().setHeld(true), "held");
    }
}
