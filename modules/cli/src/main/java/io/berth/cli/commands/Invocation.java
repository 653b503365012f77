package io.berth.cli.commands;

import io.berth.cli.caller.Caller;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.LocalNode;
import io.berth.cli.client.NodeStarter;
import io.berth.cli.output.Terminal;
import io.berth.config.Home;
import java.nio.file.Path;
import java.util.Optional;

/** All that a command may touch besides its own options. */
public record Invocation(Caller caller, Terminal terminal, Home home, Optional<Path> config) {
    public LocalNode node() {
        return new LocalNode(home, caller.environment());
    }

    public NodeStarter starter() {
        return new NodeStarter(home, config, caller.environment(), terminal::say);
    }

    /** Refuses if no node runs. */
    public BerthClient connect() {
        node().awaitReady();
        return new BerthClient(node());
    }

    /** Starts a personal node if none runs. The system's node is its admin's to start. */
    BerthClient connectOrStart() {
        if (home.isSystem()) {
            return connect();
        }
        starter().ensureRunning();
        return new BerthClient(node());
    }
}
