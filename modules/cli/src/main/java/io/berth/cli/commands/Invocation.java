package io.berth.cli.commands;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.cli.caller.Caller;
import io.berth.cli.client.BerthClient;
import io.berth.cli.client.LocalNode;
import io.berth.cli.client.Login;
import io.berth.cli.client.NodeStarter;
import io.berth.cli.client.TokenVariable;
import io.berth.cli.output.Terminal;
import io.berth.config.Home;
import io.berth.config.Settings;
import io.berth.config.TaschSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** All that a command may touch besides its own options. */
public record Invocation(Caller caller, Terminal terminal, Home home, Optional<Path> config) {
    public LocalNode node() {
        return new LocalNode(home, caller.environment());
    }

    /** For the commands that set a node up or start one on purpose. A personal node takes no notice of Tasch. */
    public void adoptTaschSettings() {
        if (config.isEmpty()) {
            TaschSettings.adopt(home, caller.environment())
                    .ifPresent(file -> terminal.say("copied Tasch's " + file + " to " + home.configFile()
                            + ", which holds this node's settings from now on"));
        }
    }

    public NodeStarter starter() {
        return new NodeStarter(home, config, caller.environment(), terminal::say);
    }

    /** To the cluster of the user's login, or else this machine's node. Refuses if there is neither. */
    public BerthClient connect() {
        return login().map(this::clientOf).orElseGet(() -> clientOf(nearestNode()));
    }

    /** Starts a personal node if there is no other. The system's node, or a cluster's, is its admin's to start. */
    BerthClient connectOrStart() {
        Optional<Login> login = login();
        if (login.isPresent()) {
            return clientOf(login.get());
        }
        LocalNode node = nearestNode();
        if (!home.isSystem() && !node.belongsToAnother()) {
            if (!node.isRunning()) {
                refuseToStartMember();
            }
            starter().ensureRunning();
        }
        return clientOf(node);
    }

    public Optional<Login> login() {
        return Login.read(ownHome());
    }

    /** Where a login is kept, which a system's home is no place for. */
    Home ownHome() {
        return Home.own(caller.environment());
    }

    LocalNode nearestNode() {
        return new LocalNode(LocalNode.nearestHome(home, config, caller.environment()), caller.environment());
    }

    /** One that has run was stopped, perhaps for maintenance, and its cluster does without it. An only master's cannot. */
    private void refuseToStartMember() {
        if (Files.exists(home.nodeIdFile())
                && Settings.load(home, config, caller.environment())
                        .settings()
                        .membership()
                        .needsOtherMasters()) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "the node in " + home
                            + " is stopped, and a cluster's node does not start by itself. Start it with `berth start --detach"
                            + config.map(file -> " --config " + file).orElse("")
                            + "`, or use another node with `berth login`.");
        }
    }

    private BerthClient clientOf(LocalNode node) {
        node.awaitReady();
        return BerthClient.of(node, terminal::say);
    }

    private BerthClient clientOf(Login login) {
        return BerthClient.of(
                TokenVariable.in(caller.environment()).map(login::withToken).orElse(login), terminal::say);
    }
}
