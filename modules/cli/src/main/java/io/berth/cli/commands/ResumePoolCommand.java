package io.berth.cli.commands;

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
        json.printOutcome(invocation.terminal(), name, "resumed", out -> out.field("resumed", true));
        return OK;
    }
}
