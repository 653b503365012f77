package io.berth.cluster;

import static java.util.stream.Collectors.joining;

import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import io.berth.config.Membership;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Where a node is, as the settings and this machine's interfaces decide it. Finding it may ask DNS, and sends nothing else.
 *
 * @param bind the address to listen on, which may be the wildcard
 * @param local one of this machine's own addresses
 * @param advertised the IP address by which others reach it
 * @param seat its entry in the list of masters, if it is one of several
 */
public record Location(String bind, String local, String advertised, Optional<HostPort> seat) {
    public static Location find(Membership membership, int gossipPort) {
        Optional<InetAddress> named = membership.advertiseAddress().flatMap(host -> advertised(host, membership));
        List<HostPort> own = membership.masters().stream()
                .filter(master ->
                        membership.role().isMaster() && (master.port() == gossipPort || membership.masterCount() == 1))
                .filter(master ->
                        resolve(master.host()).stream().anyMatch(address -> isOwn(address, membership, named)))
                .toList();
        if (membership.role().isMaster() && !membership.masters().isEmpty() && own.size() != 1) {
            throw notListedOnce(membership, gossipPort);
        }
        Optional<HostPort> seat = own.stream().findFirst();
        String local = membership.bindsEverywhere()
                ? named.filter(Location::isOnThisMachine)
                        .or(() -> seat.flatMap(master -> resolve(master.host()).stream()
                                .filter(address -> isOnThisMachine(address) && !address.isLoopbackAddress())
                                .findFirst()))
                        .map(InetAddress::getHostAddress)
                        .or(() -> towards(membership.masters()).filter(address -> !Membership.isLoopback(address)))
                        .or(Location::firstNetworkAddress)
                        .orElse(Membership.LOOPBACK)
                : membership.bindAddress();
        return new Location(
                membership.bindAddress(),
                local,
                named.map(InetAddress::getHostAddress).orElse(local),
                seat);
    }

    /** The address of this machine from which it would reach the first of these that it has a route to. */
    public static Optional<String> towards(List<HostPort> masters) {
        for (HostPort master : masters) {
            for (InetAddress address : resolve(master.host())) {
                // Connecting a datagram socket only consults the routing table.
                try (DatagramSocket socket = new DatagramSocket()) {
                    socket.connect(new InetSocketAddress(address, Math.max(1, master.port())));
                    if (!socket.getLocalAddress().isLoopbackAddress() || Membership.isLoopback(master.host())) {
                        return Optional.of(socket.getLocalAddress().getHostAddress());
                    }
                } catch (IOException noRoute) {
                    // The next may have one.
                }
            }
        }
        return Optional.empty();
    }

    public static Optional<String> firstNetworkAddress() {
        try {
            // The JDK lists interfaces in no set order, and a container's bridge comes after the real ones.
            return NetworkInterface.networkInterfaces()
                    .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> address instanceof Inet4Address
                            && !address.isLoopbackAddress()
                            && !address.isLinkLocalAddress())
                    .map(InetAddress::getHostAddress)
                    .findFirst();
        } catch (SocketException none) {
            return Optional.empty();
        }
    }

    /** This machine's address among the masters that have that port. Some systems resolve their own name to loopback. */
    public static Optional<String> listedAddress(List<HostPort> masters, int gossipPort) {
        return masters.stream()
                .filter(master -> master.port() == gossipPort)
                .flatMap(master -> resolve(master.host()).stream()
                        .filter(address -> !address.isLoopbackAddress() || Membership.isLoopback(master.host())))
                .filter(Location::isOnThisMachine)
                .map(InetAddress::getHostAddress)
                .findFirst();
    }

    /** The port of this machine's entries among the masters, if they have one between them. */
    public static Optional<Integer> listedPort(List<HostPort> masters) {
        List<Integer> ports = masters.stream()
                .filter(master -> resolve(master.host()).stream().anyMatch(Location::isOnThisMachine))
                .map(HostPort::port)
                .distinct()
                .toList();
        return ports.size() == 1 ? Optional.of(ports.get(0)) : Optional.empty();
    }

    /** An only master need not listen where it is listed, so that a file written for Tasch still starts on loopback. */
    private static boolean isOwn(InetAddress address, Membership membership, Optional<InetAddress> named) {
        if (named.equals(Optional.of(address))) {
            return true;
        }
        // Some systems resolve their own name to loopback, where no other master could be.
        boolean ownName = address.isLoopbackAddress() && !membership.isLoopbackOnly();
        boolean anyAddress = ownName || membership.bindsEverywhere() || membership.masterCount() == 1;
        return anyAddress
                ? isOnThisMachine(address)
                : resolve(membership.bindAddress()).contains(address);
    }

    private static boolean isOnThisMachine(InetAddress address) {
        try {
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (SocketException unknown) {
            return false;
        }
    }

    /** Empty for a name that this machine maps to loopback, as some do their own. */
    private static Optional<InetAddress> advertised(String host, Membership membership) {
        List<InetAddress> addresses = resolve(host);
        if (addresses.isEmpty()) {
            throw new ConfigException(
                    "advertise_addr: the name '" + host + "' does not resolve. Give this node's IP address.");
        }
        return addresses.stream()
                .filter(address -> membership.isLoopbackOnly() || !address.isLoopbackAddress())
                .findFirst();
    }

    private static List<InetAddress> resolve(String host) {
        try {
            return List.of(InetAddress.getAllByName(host));
        } catch (UnknownHostException none) {
            return List.of();
        }
    }

    private static ConfigException notListedOnce(Membership membership, int gossipPort) {
        return new ConfigException(
                "This node's role is " + membership.role() + ", so master_addr must list it once, but it lists "
                        + membership.masters().stream().map(HostPort::toString).collect(joining(", "))
                        + " and this node listens on " + new HostPort(membership.bindAddress(), gossipPort)
                        + ". Correct master_addr, bind_addr, advertise_addr or ports.gossip, or set role: worker.");
    }
}
