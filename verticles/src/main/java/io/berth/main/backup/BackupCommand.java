package io.berth.main.backup;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import picocli.CommandLine.Command;

@Command
public final class BackupCommand implements BerthCommand {
    @Override
    public int run(Invocation invocation) {
        throw new UnsupportedOperationException();
    }
}
