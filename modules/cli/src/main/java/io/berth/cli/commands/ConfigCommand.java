package io.berth.cli.commands;

import picocli.CommandLine.Command;

@Command
public final class ConfigCommand implements BerthCommand {
    @Override
    public int run(Invocation invocation) {
        throw new UnsupportedOperationException();
    }
}
