package io.berth.cli;

import io.berth.config.Home;
import io.berth.config.Settings;

/** The daemon, which the command line can start without depending on it. */
public interface ForegroundNode {
    /**
     * Runs a node until it is stopped, and returns the exit code. It logs the settings' warnings itself, and throws a
     * ConfigException or a BerthException if it cannot start.
     *
     * @param background the process was spawned to outlive its caller, and must leave the terminal's session
     */
    int run(Home home, Settings.Loaded loaded, boolean background);
}
