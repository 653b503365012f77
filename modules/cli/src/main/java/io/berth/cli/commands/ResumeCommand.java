package io.berth.cli.commands;

import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Let a drained node take jobs again.",
        footer = {"  berth nodes resume gpu-7"})
public final class ResumeCommand implements BerthCommand {
    @Parameters(paramLabel = "NAME", description = "The node.")
    String name = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        invocation.connect().resumeNode(name);
        if (json.enabled) {
            Json.print(
                    invocation.terminal(),
                    out -> out.beginObject()
                            .field("name", name)
                            .field("drained", false)
                            .endObject());
        } else {
            invocation.terminal().print(Printable.line(name) + " resumed");
        }
        return OK;
    }
}
