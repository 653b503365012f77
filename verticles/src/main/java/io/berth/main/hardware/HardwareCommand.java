package io.berth.main.hardware;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.cli.output.Json;
import io.berth.config.Settings;
import io.berth.hardware.Machine;
import java.util.logging.LogManager;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Show what this machine has, with no node running.",
            "It lists each GPU with the probe that found it, and says why a probe failed."
        },
        footer = {"  berth hardware", "  berth hardware --json | jq .ad    # what --require would see"})
public final class HardwareCommand implements BerthCommand {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    public int run(Invocation invocation) {
        Settings settings = Settings.load(
                        invocation.home(),
                        invocation.config(),
                        invocation.caller().environment())
                .settings();
        // What the probes would log is in the report.
        LogManager.getLogManager().reset();
        Machine.Inspection machine = Machine.inspect(settings);
        if (json) {
            Json.print(invocation.terminal(), out -> HardwareJson.write(out, machine));
        } else {
            HardwareText.print(invocation.terminal(), machine);
        }
        return OK;
    }
}
