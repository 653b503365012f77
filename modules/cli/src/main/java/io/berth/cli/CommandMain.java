package io.berth.cli;

import io.berth.cli.commands.BerthCommand;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.Settings;

/**
 * The entry point of command.jar, which holds this module and its libraries alone: Java reads a jar's whole directory as
 * it starts, and nine tenths of berth.jar's are the node's. The launcher runs the {@link NodeCommands} from berth.jar.
 */
public final class CommandMain implements NodeCommands {
    private CommandMain() {}

    public static void main(String[] args) {
        System.exit(Cli.run(args, new CommandMain()));
    }

    @Override
    public int start(Home home, Settings.Loaded loaded, boolean background) {
        throw notInThisJar();
    }

    @Override
    public BerthCommand create(NodeCommand command) {
        throw notInThisJar();
    }

    private static ConfigException notInThisJar() {
        return new ConfigException("Only berth.jar has that command. Run it through the `berth` script.");
    }
}
