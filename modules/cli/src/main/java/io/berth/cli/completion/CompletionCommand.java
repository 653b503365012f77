package io.berth.cli.completion;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@Command
public final class CompletionCommand implements BerthCommand {
    final Supplier<CommandLine> whole;

    public CompletionCommand(Supplier<CommandLine> whole) {
        this.whole = whole;
    }

    @Override
    public int run(Invocation invocation) {
        throw new UnsupportedOperationException();
    }
}
