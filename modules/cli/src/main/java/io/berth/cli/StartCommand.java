package io.berth.cli;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.config.Endpoint;
import io.berth.config.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Apart from the other commands, because it alone reaches the daemon's code. */
@Command(
        description = {"Start this machine's node.", "It stays in the foreground, where Ctrl-C stops it."},
        footer = {"  berth start", "  berth start --detach --config lab.yaml"})
final class StartCommand implements BerthCommand {
    private final NodeCommands node;

    @Option(names = "--detach", description = "Start it in the background, and return once it is ready.")
    boolean detach;

    /** Marks the process that a detached start spawns. */
    @Option(names = "--background", hidden = true)
    boolean background;

    StartCommand(NodeCommands node) {
        this.node = node;
    }

    @Override
    public int run(Invocation invocation) {
        if (!background && invocation.login().isPresent()) {
            invocation
                    .terminal()
                    .warn("your commands go to the cluster that you are logged in to, until `berth logout`");
        }
        invocation.adoptTaschSettings();
        if (!detach) {
            Settings.Loaded loaded = Settings.load(
                    invocation.home(), invocation.config(), invocation.caller().environment());
            return node.start(invocation.home(), loaded, background);
        }
        Endpoint running = invocation.node().endpoint().orElse(null);
        if (running != null) {
            invocation
                    .terminal()
                    .say("a node is already running in " + invocation.home().directory() + " (pid " + running.pid()
                            + "); `berth stop` ends it");
            return FAILED;
        }
        invocation.starter().startOnRequest();
        return OK;
    }
}
