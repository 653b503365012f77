package io.berth.cli.commands;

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
        json.printOutcome(invocation.terminal(), name, "resumed", out -> out.field("drained", false));
        return OK;
    }
}
