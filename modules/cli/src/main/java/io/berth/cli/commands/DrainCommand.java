package io.berth.cli.commands;

import io.berth.api.Text;
import io.berth.cli.output.Json;
import io.berth.cli.output.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Let a node start nothing new.", "Its running jobs go on. It stays drained across restarts."},
        footer = {"  berth nodes drain gpu-7 --reason 'new fans on Friday'"})
public final class DrainCommand implements BerthCommand {
    @Parameters(paramLabel = "NAME", description = "The node.")
    String name = "";

    @Option(names = "--reason", paramLabel = "TEXT", description = "Shown by `berth nodes`.")
    String reason = "";

    @Mixin
    JsonOption json = new JsonOption();

    @Override
    public int run(Invocation invocation) {
        int running = invocation.connect().drainNode(name, reason);
        if (json.enabled) {
            Json.print(
                    invocation.terminal(),
                    out -> out.beginObject()
                            .field("name", name)
                            .field("drained", true)
                            .field("running_tasks", running)
                            .endObject());
        } else {
            invocation
                    .terminal()
                    .print(Printable.line(name) + " draining, with " + Text.count(running, "running task"));
        }
        return OK;
    }
}
