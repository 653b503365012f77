package io.berth.cli;

import io.berth.cli.commands.BerthCommand;
import io.berth.config.Home;
import io.berth.config.Settings;

/** What needs the daemon's code, which the command line can use without depending on it. Each is called only when named. */
public interface NodeCommands {
    /**
     * Runs a node until it is stopped, and returns the exit code. It logs the settings' warnings itself, and throws a
     * ConfigException or a BerthException if it cannot start.
     *
     * @param background the process was spawned to outlive its caller, and must leave the terminal's session
     */
    int start(Home home, Settings.Loaded loaded, boolean background);

    /** A new instance at each call. */
    BerthCommand create(NodeCommand command);
}
