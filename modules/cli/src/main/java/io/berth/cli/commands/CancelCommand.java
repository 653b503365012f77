package io.berth.cli.commands;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Cancel jobs.", "A running job gets TERM, and KILL if it outlasts the node's kill_grace."},
        footer = {"  berth cancel 42", "  berth cancel 42 43 44.7"})
public final class CancelCommand implements BerthCommand {
    @Parameters(paramLabel = "ID", arity = "1..*", description = "The jobs, or tasks as JOB.INDEX.")
    List<String> ids = new ArrayList<>();

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        return Cancellations.cancelAndReport(ids, invocation.connect(), invocation.terminal(), json.enabled);
    }
}
