package io.berth.cli.commands;

import io.berth.cli.output.Printable;
import picocli.CommandLine.Command;

@Command(
        description = "List the pools and their pilots.",
        footer = {"  berth pools"})
public final class PoolsCommand implements BerthCommand {
    @Override
    public int run(Invocation invocation) {
        invocation
                .connect()
                .listPools()
                .forEach(pool -> invocation.terminal().print(Printable.line(pool.getName() + " " + pool.getState())));
        return OK;
    }
}
