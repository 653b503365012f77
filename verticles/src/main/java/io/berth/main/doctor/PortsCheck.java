package io.berth.main.doctor;

import io.berth.config.Endpoint;
import io.berth.config.HostPort;
import io.berth.config.Port;
import io.berth.config.Ports;
import io.berth.config.Settings;
import io.berth.main.daemon.ListenPorts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import oshi.nativefree.SystemInfo;
import oshi.software.os.InternetProtocolStats;

/** Whether a stopped node could have its ports, and whether a running one got those that are expected of it. */
final class PortsCheck {
    private PortsCheck() {}

    static List<Finding> run(Situation situation) {
        if (!situation.running()) {
            return situation.withSettings(settings -> ofStopped(situation, settings));
        }
        return situation
                .endpoint()
                .map(endpoint -> ofRunning(situation, endpoint))
                .orElseGet(() -> Finding.skipped("The node is starting or stopping."));
    }

    private static List<Finding> ofRunning(Situation situation, Endpoint endpoint) {
        List<Finding> findings = new ArrayList<>();
        situation.settings().ifPresent(settings -> {
            moved(situation, settings, settings.ports().grpc(), endpoint.grpcPort())
                    .ifPresent(findings::add);
            moved(situation, settings, settings.ports().metrics(), endpoint.httpPort())
                    .ifPresent(findings::add);
        });
        return Finding.orOk(
                findings,
                "The API is on " + new HostPort(endpoint.host(), endpoint.grpcPort()) + ", and HTTP on port "
                        + endpoint.httpPort() + ".");
    }

    private static Optional<Finding> moved(Situation situation, Settings settings, Port port, int actual) {
        if (port.number() == 0 || port.number() == actual || !isExpected(settings, port)) {
            return Optional.empty();
        }
        return Optional.of(Finding.warning(
                port.key() + " is " + port.number() + ", but the node listens on " + actual + " instead.",
                "Free the port, and restart: " + situation.restartCommand() + ". Or set " + port.key() + " to " + actual
                        + "."));
    }

    private static List<Finding> ofStopped(Situation situation, Settings settings) {
        String host = settings.membership().bindAddress();
        Optional<String> nowhere = obstacle(host, 0);
        if (nowhere.isPresent()) {
            return List.of(Finding.failed(
                    "Nothing can listen on " + host + ": " + nowhere.get() + ".",
                    "Give it an address of this machine: `berth setup --non-interactive --bind-addr IP`."));
        }
        Ports ports = settings.ports();
        List<Finding> findings = new ArrayList<>();
        for (Port port : List.of(ports.gossip(), ports.bus(), ports.grpc(), ports.metrics())) {
            obstacle(host, port.number()).ifPresent(reason -> findings.add(taken(situation, settings, port, reason)));
        }
        if (settings.pools().stream().anyMatch(pool -> pool.runsOn(settings.nodeName()))) {
            obstacle(host, ports.pilots().number())
                    .ifPresent(reason -> findings.add(taken(situation, settings, ports.pilots(), reason)));
        }
        return Finding.orOk(findings, "Every port that the node needs is free on " + host + ".");
    }

    private static Finding taken(Situation situation, Settings settings, Port port, String reason) {
        Optional<String> holder = holder(port.number());
        String detail = "Port " + port.number() + " (" + port.key() + ") "
                + holder.map(process -> "is held by " + process).orElse("cannot be had: " + reason) + ".";
        String fix =
                (holder.isPresent() ? "Stop that program" : "Stop what `sudo lsof -i :" + port.number() + "` shows")
                        + ", or set " + port.key() + " to another port in " + situation.configFile() + ".";
        if (port.configured()
                || (port.equals(settings.ports().gossip()) && ListenPorts.isDialled(settings.membership()))) {
            return Finding.failed(detail, fix);
        }
        detail += " The node will take any free one.";
        return isExpected(settings, port) ? Finding.warning(detail, fix) : Finding.ok(detail);
    }

    /** By a program that was told it, or by a firewall. */
    private static boolean isExpected(Settings settings, Port port) {
        return port.configured() || !settings.membership().isLoopbackOnly();
    }

    private static Optional<String> obstacle(String host, int port) {
        return ListenPorts.obstacle(host, port).map(taken -> String.valueOf(taken.getMessage()));
    }

    /** Only Linux tells without a library being unpacked, and only of the caller's own processes unless that is root. */
    private static Optional<String> holder(int port) {
        if (!System.getProperty("os.name").equals("Linux")) {
            return Optional.empty();
        }
        return new SystemInfo()
                .getOperatingSystem().getInternetProtocolStats().getConnections().stream()
                        .filter(socket -> socket.getLocalPort() == port
                                && socket.getState() == InternetProtocolStats.TcpState.LISTEN
                                && socket.getowningProcessId() > 0)
                        .flatMap(socket -> ProcessHandle.of(socket.getowningProcessId()).stream())
                        .map(process -> "process " + process.pid()
                                + process.info()
                                        .command()
                                        .map(program -> ", " + program)
                                        .orElse(""))
                        .findFirst();
    }
}
