package io.berth.config;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A node's place in its cluster. Nothing here has been resolved, so reading it never waits for DNS.
 *
 * @param bindAddress an IP address
 * @param masters 1, 3 or 5; or none, for a master that is its cluster's only one
 */
public record Membership(Role role, String bindAddress, Optional<String> advertiseAddress, List<HostPort> masters) {
    public static final String LOOPBACK = "127.0.0.1";
    public static final Set<Integer> MASTER_COUNTS = Set.of(1, 3, 5);

    private static final String OCTET = "(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)";
    private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");

    public Membership {
        masters = List.copyOf(masters);
    }

    public int masterCount() {
        return Math.max(1, masters.size());
    }

    /** Whether no other machine can reach this node. */
    public boolean isLoopbackOnly() {
        return isLoopback(bindAddress);
    }

    /** A master that this node could not talk to, since it listens on loopback only. */
    public Optional<HostPort> masterOutOfReach() {
        return masters.stream()
                .filter(master -> isLoopbackOnly() && !isLoopback(master.host()))
                .findFirst();
    }

    public boolean needsOtherMasters() {
        return !role.isMaster() || masterCount() > 1;
    }

    /** Whether it is set up to work with other machines. */
    public boolean spansMachines() {
        return needsOtherMasters() || !isLoopbackOnly();
    }

    public boolean bindsEverywhere() {
        return bindAddress.equals("0.0.0.0") || bindAddress.equals("::");
    }

    public static boolean isLoopback(String host) {
        return host.equals("localhost") || host.equals("::1") || host.matches("127(\\." + OCTET + "){3}");
    }

    /** A master that is written without a port has this node's gossip port. */
    static Membership read(Section root, Port gossip) {
        Role role = root.get("role", value -> Role.of(value.oneOf("master", "worker", "both")))
                .orElse(Role.BOTH);
        String bind = root.get("bind_addr", Membership::readAddress).orElse(LOOPBACK);
        Optional<String> advertised = root.get(
                        "advertise_addr",
                        value -> value.matching(HostPort::isHost, "a host name or an IP address, with no port"))
                .orNone();
        List<HostPort> masters = root.get("master_addr", value -> readMasters(value, gossip.number()))
                .orNone()
                .orElse(List.of());
        return new Membership(role, bind, advertised, masters);
    }

    private static String readAddress(Value value) {
        String expected = "one of this machine's IP addresses, or 0.0.0.0 for all of them";
        return value.text(expected).equalsIgnoreCase("localhost")
                ? LOOPBACK
                : value.matching(IPV4.asMatchPredicate().or(HostPort::isIpv6), expected);
    }

    private static List<HostPort> readMasters(Value list, int defaultPort) {
        Set<HostPort> masters = new LinkedHashSet<>();
        for (Value item : list.itemsBetweenCommas("a host, or a list of them")) {
            HostPort master =
                    HostPort.parse(item.text(), defaultPort).orElseThrow(() -> item.isNot("host or host:port"));
            if (!masters.add(master)) {
                throw item.refuse(master + " is listed twice. Give each master once.");
            }
        }
        if (!MASTER_COUNTS.contains(masters.size())) {
            throw list.refuse(
                    "a cluster has 1, 3 or 5 masters, so that a majority can outlast the rest, but this lists "
                            + masters.size() + ".");
        }
        return List.copyOf(masters);
    }
}
