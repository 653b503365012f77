package io.berth.main;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.cli.output.Printable;
import io.berth.config.Settings;
import io.berth.hardware.Machine;
import picocli.CommandLine.Command;

@Command(
        description = "Show what this machine has, with no node running.",
        footer = {"  berth hardware"})
final class HardwareCommand implements BerthCommand {
    @Override
    public int run(Invocation invocation) {
        Settings settings = Settings.load(invocation.home(), invocation.config(), System.getenv())
                .settings();
        Machine.detect(settings)
                .sample()
                .installedGpus()
                .forEach(gpu -> invocation.terminal().print(Printable.line(gpu.getIndex() + " " + gpu.getModel())));
        return OK;
    }
}
