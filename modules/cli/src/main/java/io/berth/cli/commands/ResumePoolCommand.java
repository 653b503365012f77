package io.berth.cli.commands;

import io.berth.cli.output.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Let a paused pool start pilots again.",
        footer = {"  berth pools resume hpc"})
public final class ResumePoolCommand implements BerthCommand {
    @Parameters(paramLabel = "NAME", description = "The pool.")
    String name = "";

    @Override
    public int run(Invocation invocation) {
        invocation.connect().resumePool(name);
        invocation.terminal().print(Printable.line(name) + " resumed");
        return OK;
    }
}
