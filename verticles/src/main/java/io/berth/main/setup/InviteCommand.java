package io.berth.main.setup;

import io.berth.cli.commands.BerthCommand;
import io.berth.cli.commands.Invocation;
import io.berth.cluster.Invite;
import io.berth.cluster.Location;
import io.berth.cluster.NodeKeys;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.HostPort;
import io.berth.config.Membership;
import io.berth.config.NodeLock;
import io.berth.config.Role;
import io.berth.config.Settings;
import java.time.Instant;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Print the one line that lets another machine join.",
            "Run it on a master, which need not be running. The line is a secret: whoever has it controls the cluster."
        },
        footer = {
            "  berth nodes invite > invite.txt",
            "  berth nodes invite | ssh gpu-2 berth setup --join -",
            "  berth nodes invite --role both    # for a second or third master"
        })
public final class InviteCommand implements BerthCommand {
    @Option(
            names = "--role",
            paramLabel = "ROLE",
            converter = RoleConverter.class,
            description = "worker (the default), master or both.")
    Role role = Role.WORKER;

    @Override
    public int run(Invocation invocation) {
        invocation.adoptTaschSettings();
        Home home = invocation.home();
        Settings settings = Settings.load(
                        home, invocation.config(), invocation.caller().environment())
                .settings();
        Membership membership = settings.membership();
        List<HostPort> masters = masters(membership, settings.ports().gossip().number());
        if (role.isMaster() && masters.size() == 1) {
            throw new ConfigException(
                    "master_addr lists no other master. First list all 3 or 5, as in `berth setup --master-addr A,B,C`.");
        }
        if (membership.isLoopbackOnly()) {
            invocation
                    .terminal()
                    .say(
                            "warning: this master listens on loopback, so only nodes on this machine can join. `berth setup` can change that.");
        }
        invocation
                .terminal()
                .print(Invite.issue(keys(invocation, settings), role, masters, Instant.now())
                        .line());
        return OK;
    }

    private static List<HostPort> masters(Membership membership, int gossipPort) {
        if (!membership.role().isMaster()) {
            throw new ConfigException("This node is a worker, and only a master can invite. Run this on one.");
        }
        if (membership.isLoopbackOnly() && membership.masters().isEmpty()) {
            throw new ConfigException(
                    "This node is set up for one machine. Open it to others with `berth setup`, and restart it.");
        }
        if (gossipPort == 0) {
            throw new ConfigException(
                    "ports.gossip is 0, so no other node could find this master. Give it a fixed port.");
        }
        return membership.masterCount() > 1
                ? membership.masters()
                : List.of(new HostPort(Location.find(membership, gossipPort).advertised(), gossipPort));
    }

    /** A running node has made its keys. Otherwise the lock keeps a start from making them at the same moment. */
    private static NodeKeys keys(Invocation invocation, Settings settings) {
        Home home = invocation.home();
        if (NodeLock.isHeld(home)) {
            return NodeKeys.loadOrCreate(
                    home.keys(), invocation.node().awaitReady().nodeName());
        }
        NodeLock lock = NodeLock.acquire(home);
        try (lock) {
            return NodeKeys.loadOrCreate(home.keys(), settings.nodeName());
        }
    }
}
