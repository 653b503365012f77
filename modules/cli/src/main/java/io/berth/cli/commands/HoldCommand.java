package io.berth.cli.commands;

import picocli.CommandLine.Command;

@Command(
        description = "Keep waiting jobs from starting.",
        footer = {"  berth jobs hold 42 43", "  berth jobs release 42 43"})
public final class HoldCommand extends HoldChange {
    public HoldCommand() {
        super(/* held= */ true);
    }
}
