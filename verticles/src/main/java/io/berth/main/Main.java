package io.berth.main;

import io.berth.cli.Cli;
import io.berth.cli.NodeCommands;
import io.berth.cli.commands.BerthCommand;
import io.berth.config.Home;
import io.berth.config.Settings;
import io.berth.main.setup.InviteCommand;
import io.berth.main.setup.SetupCommand;

/** The entry point. Only the commands that need the daemon's classes load them. */
public final class Main implements NodeCommands {
    private Main() {}

    public static void main(String[] args) {
        System.exit(Cli.run(args, new Main()));
    }

    @Override
    public int start(Home home, Settings.Loaded loaded, boolean background) {
        return Daemon.run(home, loaded, background);
    }

    @Override
    public BerthCommand setup() {
        return new SetupCommand();
    }

    @Override
    public BerthCommand invite() {
        return new InviteCommand();
    }

    @Override
    public BerthCommand hardware() {
        return new HardwareCommand();
    }

    @Override
    public BerthCommand pilot() {
        return new PilotCommand();
    }
}
