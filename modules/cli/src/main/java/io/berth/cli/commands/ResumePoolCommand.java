package io.berth.cli.commands;

import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Let a paused pool start pilots again.",
        footer = {"  berth pools resume hpc"})
public final class ResumePoolCommand implements BerthCommand {
    @Parameters(paramLabel = "NAME", description = "The pool.")
    String name = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        invocation.connect().resumePool(name);
        if (json.enabled) {
            Json.print(
                    invocation.terminal(),
                    out -> out.beginObject()
                            .field("name", name)
                            .field("resumed", true)
                            .endObject());
        } else {
            invocation.terminal().print(Printable.line(name) + " resumed");
        }
        return OK;
    }
}
