package io.berth.cli.commands;

import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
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
        if (json.enabled) {
            Json.print(
                    invocation.terminal(),
                    out -> out.beginObject()
                            .field("name", name)
                            .field("removed", true)
                            .endObject());
        } else {
            invocation.terminal().print(Printable.line(name) + " removed");
        }
        return OK;
    }
}
