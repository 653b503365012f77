package io.berth.main.doctor;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import picocli.CommandLine.Command;

@Command(description = "Check this machine and its cluster, and say how to mend what is wrong.")
public final class DoctorCommand implements BerthCommand {
    @Override
    public int run(Invocation invocation) {
        throw new UnsupportedOperationException();
    }
}
