package io.berth.config;

import java.util.ArrayList;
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
    private static final Pattern ADDRESS =
            Pattern.compile("(?i)localhost|" + OCTET + "(\\." + OCTET + "){3}|" + HostPort.IPV6);
    private static final Pattern HOST = Pattern.compile(HostPort.HOST + "|" + HostPort.IPV6);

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

    public boolean bindsEverywhere() {
        return bindAddress.equals("0.0.0.0") || bindAddress.equals("::");
    }

    public static boolean isLoopback(String host) {
        return host.equals("localhost") || host.equals("::1") || host.matches("127(\\." + OCTET + "){3}");
    }

    /** A master that is written without a port has this node's gossip port. */
    static Membership read(Section root, Port gossip) {
        Role role = root.get("role")
                .map(value -> Role.of(value.oneOf("master", "worker", "both")))
                .orElse(Role.BOTH);
        String bind = root.get("bind_addr")
                .map(value -> value.matching(ADDRESS, "one of this machine's IP addresses, or 0.0.0.0 for all of them"))
                .map(address -> address.equalsIgnoreCase("localhost") ? LOOPBACK : address)
                .orElse(LOOPBACK);
        Optional<String> advertised = root.get("advertise_addr")
                .map(value -> value.matching(HOST, "a host name or an IP address, with no port"));
        List<HostPort> masters = root.get("master_addr")
                .map(value -> readMasters(value, gossip.number()))
                .orElse(List.of());
        return new Membership(role, bind, advertised, masters);
    }

    private static List<HostPort> readMasters(Value list, int defaultPort) {
        List<HostPort> masters = new ArrayList<>();
        for (Value item : list.items()) {
            for (String text : item.text("a host, or a list of them").split(",", -1)) {
                HostPort master = HostPort.parse(text, defaultPort).orElseThrow(() -> item.isNot("host or host:port"));
                if (masters.contains(master)) {
                    throw item.refuse(master + " is listed twice. Give each master once.");
                }
                masters.add(master);
            }
        }
        if (!MASTER_COUNTS.contains(masters.size())) {
            throw list.refuse(
                    "a cluster has 1, 3 or 5 masters, so that a majority can outlast the rest, but this lists "
                            + masters.size() + ".");
        }
        return masters;
    }
}
