package io.berth.main.backup;

import com.google.common.net.InetAddresses;
import io.berth.cluster.Location;
import io.berth.config.ConfigEditor;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.HostPort;
import io.berth.config.Membership;
import io.berth.config.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * A backup's configuration, changed so that it starts on this machine as a cluster's only master and dials no other.
 *
 * @param changes a clause for each setting that was changed
 */
record RestoredSettings(String text, Settings before, Settings after, List<String> changes) {
    /** @param unpacked the backup's files */
    static RestoredSettings of(Path unpacked, Home home, Optional<String> bindAddress) {
        Path file = unpacked.resolve(Parts.CONFIG);
        Settings before = ConfigEditor.settingsIn(ConfigEditor.edited(file, Map.of()));
        Map<String, String> edits = addresses(before, bindAddress);
        if (!before.membership().role().isMaster()) {
            // A variable made it a master.
            edits.put("role", "both");
        }
        siteFiles(before, home, unpacked).ifPresent(tls -> edits.put("tls", tls));
        String text = ConfigEditor.edited(file, edits);
        List<String> changes = new ArrayList<>();
        edits.forEach((key, value) -> changes.add(value.isEmpty() ? key + " was removed" : key + " is now " + value));
        return new RestoredSettings(text, before, ConfigEditor.settingsIn(text), changes);
    }

    static boolean isAddressHere(String host) {
        try {
            for (InetAddress address : InetAddress.getAllByName(host)) {
                if (address.isAnyLocalAddress()
                        || address.isLoopbackAddress()
                        || NetworkInterface.getByInetAddress(address) != null) {
                    return true;
                }
            }
        } catch (IOException unknown) {
            // Then a node could not listen there either.
        }
        return false;
    }

    /** Opening a port to the network is the admin's decision, so an address that is gone gives way to loopback. */
    private static Map<String, String> addresses(Settings settings, Optional<String> wanted) {
        Membership old = settings.membership();
        int gossipPort = settings.ports().gossip().number();
        String bind =
                wanted.orElseGet(() -> isAddressHere(old.bindAddress()) ? old.bindAddress() : Membership.LOOPBACK);
        boolean rebound = !bind.equals(old.bindAddress());
        Map<String, String> edits = new LinkedHashMap<>();
        if (rebound) {
            edits.put("bind_addr", quoted(bind));
        }
        Optional<String> advertised = old.advertiseAddress().filter(host -> !rebound && isAddressHere(host));
        if (!advertised.equals(old.advertiseAddress())) {
            edits.put("advertise_addr", "");
        }
        List<HostPort> seat = rebound
                ? ownEntry(wanted, gossipPort)
                : seatHere(new Membership(old.role(), bind, advertised, old.masters()), gossipPort);
        if (!seat.equals(old.masters())) {
            edits.put("master_addr", seat.isEmpty() ? "" : quoted(seat.get(0).toString()));
        }
        return edits;
    }

    private static List<HostPort> ownEntry(Optional<String> address, int gossipPort) {
        return address
                .filter(host ->
                        gossipPort != 0 && !InetAddresses.forString(host).isAnyLocalAddress())
                .stream()
                .map(host -> new HostPort(host, gossipPort))
                .toList();
    }

    private static List<HostPort> seatHere(Membership membership, int gossipPort) {
        try {
            return Location.find(membership, gossipPort).seat().stream().toList();
        } catch (ConfigException notListed) {
            return List.of();
        }
    }

    /** Where this machine lacks a file that the settings name, the backup's copy takes its place. */
    private static Optional<String> siteFiles(Settings settings, Home home, Path unpacked) {
        Map<String, String> files = Parts.siteFiles(settings.access());
        Map<String, String> restored = new LinkedHashMap<>(files);
        restored.replaceAll((key, name) -> Files.isReadable(home.configFile().resolveSibling(name))
                        || !Files.exists(unpacked.resolve(Parts.ofSiteFile(key)))
                ? name
                : home.directory().resolve(Parts.ofSiteFile(key)).toString());
        StringJoiner tls = new StringJoiner(", ", "{", "}")
                .add("enabled: " + settings.access().tls());
        restored.forEach((key, name) -> tls.add(key + ": " + quoted(name)));
        return restored.equals(files) ? Optional.empty() : Optional.of(tls.toString());
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
