package io.berth.cli.commands;

import io.berth.api.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Keep a node from starting new jobs.",
            "Its running jobs go on. It stays drained, across restarts too, until `berth nodes resume`."
        },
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
        json.printOutcome(
                invocation.terminal(),
                name,
                "draining, with " + Text.count(running, "running task"),
                out -> out.field("drained", true).field("running_tasks", running));
        return OK;
    }
}
