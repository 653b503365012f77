package io.berth.main.daemon;

import io.berth.config.ConfigException;
import io.berth.config.Membership;
import io.berth.config.Port;
import io.berth.config.Ports;
import io.berth.config.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Optional;

/**
 * The ports to bind, 0 being any free one. A port that was configured is a promise to other programs, so if it is
 * taken the node does not start. A default gives way, which is how several people's nodes share a machine.
 */
public record ListenPorts(int gossip, int bus, int grpc, int http) {
    /** Where any HTTP port would do, the last one comes before a new one. */
    static ListenPorts preferringDefaults(Settings settings, int lastHttpPort) {
        ListenPorts ports = choose(settings, true);
        boolean reusable = ports.http() == 0
                && obstacle(settings.membership().bindAddress(), lastHttpPort).isEmpty()
                && !List.of(ports.gossip(), ports.bus(), ports.grpc()).contains(lastHttpPort);
        return reusable ? new ListenPorts(ports.gossip(), ports.bus(), ports.grpc(), lastHttpPort) : ports;
    }

    static ListenPorts avoidingDefaults(Settings settings) {
        return choose(settings, false);
    }

    /** Pilots know only the port that they were told, so the last one comes before a new one. */
    static int forPilots(Settings settings, int lastPort) {
        Port port = settings.ports().pilots();
        return choose(
                settings.membership().bindAddress(),
                port.number() == 0 ? new Port(port.key(), lastPort, false) : port,
                true);
    }

    private static ListenPorts choose(Settings settings, boolean useDefaults) {
        Ports ports = settings.ports();
        Port gossip = ports.gossip();
        String host = settings.membership().bindAddress();
        return new ListenPorts(
                choose(
                        host,
                        isDialled(settings.membership()) ? new Port(gossip.key(), gossip.number(), true) : gossip,
                        useDefaults),
                choose(host, ports.bus(), useDefaults),
                choose(host, ports.grpc(), useDefaults),
                choose(host, ports.metrics(), useDefaults));
    }

    /** Other nodes look for a master at a port that they were told, so its default cannot give way. */
    public static boolean isDialled(Membership membership) {
        return membership.role().isMaster()
                && (!membership.isLoopbackOnly() || !membership.masters().isEmpty());
    }

    private static int choose(String host, Port port, boolean useDefaults) {
        if (!port.configured()) {
            return useDefaults && obstacle(host, port.number()).isEmpty() ? port.number() : 0;
        }
        obstacle(host, port.number()).ifPresent(failure -> {
            throw ConfigException.cannot(
                    "listen on port " + port.number() + " of " + host,
                    failure,
                    obstacle(host, 0).isPresent()
                            ? "Set bind_addr to one of this machine's addresses."
                            : "Stop the program that has it, or set " + port.key()
                                    + " to another port (0 takes any free one).");
        });
        return port.number();
    }

    public static Optional<IOException> obstacle(String host, int port) {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(host, port));
            return Optional.empty();
        } catch (IOException taken) {
            return Optional.of(taken);
        }
    }
}
