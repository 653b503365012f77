package io.berth.cli.commands;

import picocli.CommandLine.Command;

@Command(
        description = "Let held jobs start.",
        footer = {"  berth jobs release 42 43"})
public final class ReleaseCommand extends HoldChange {
    public ReleaseCommand() {
        super(/* held= */ false);
    }
}
