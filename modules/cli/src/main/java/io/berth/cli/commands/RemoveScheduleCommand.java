package io.berth.cli.commands;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Remove a schedule.", "Jobs that it has made are left alone."},
        footer = {"  berth schedules remove backup"})
public final class RemoveScheduleCommand implements BerthCommand {
    @Parameters(paramLabel = "NAME", description = "The schedule.")
    String name = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        invocation.connect().removeSchedule(name);
        json.printOutcome(invocation.terminal(), name, "removed", out -> out.field("removed", true));
        return OK;
    }
}
