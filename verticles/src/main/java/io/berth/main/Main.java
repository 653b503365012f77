package io.berth.main;

import io.berth.cli.Cli;
import io.berth.cli.NodeCommand;
import io.berth.cli.NodeCommands;
import io.berth.cli.commands.BerthCommand;
import io.berth.config.Home;
import io.berth.config.Settings;
import io.berth.main.backup.BackupCommand;
import io.berth.main.backup.RestoreCommand;
import io.berth.main.daemon.Daemon;
import io.berth.main.doctor.DoctorCommand;
import io.berth.main.hardware.HardwareCommand;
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
    public BerthCommand create(NodeCommand command) {
        return switch (command) {
            case HARDWARE -> new HardwareCommand();
            case SETUP -> new SetupCommand();
            case INVITE -> new InviteCommand();
            case DOCTOR -> new DoctorCommand();
            case BACKUP -> new BackupCommand();
            case RESTORE -> new RestoreCommand();
            case PILOT -> new PilotCommand();
        };
    }
}
