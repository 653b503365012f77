package io.berth.cluster;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** This process's sockets, as Linux lists them. */
final class OwnSockets {
    private static final String LISTENING = "0A";

    private OwnSockets() {}

    static List<InetSocketAddress> tcpListeners() throws IOException {
        List<InetSocketAddress> listeners = new ArrayList<>();
        for (String[] row : rows("tcp", "tcp6")) {
            if (row[3].equals(LISTENING)) {
                listeners.add(address(row[1]));
            }
        }
        return listeners;
    }

    static int udpCount() throws IOException {
        return rows("udp", "udp6").size();
    }

    private static List<String[]> rows(String... tables) throws IOException {
        Set<String> descriptors = descriptors();
        List<String[]> rows = new ArrayList<>();
        for (String table : tables) {
            Path file = Path.of("/proc/self/net", table);
            if (Files.exists(file)) {
                Files.readAllLines(file).stream()
                        .map(line -> line.strip().split("\\s+", -1))
                        .filter(row -> descriptors.contains("socket:[" + row[9] + "]"))
                        .forEach(rows::add);
            }
        }
        return rows;
    }

    private static Set<String> descriptors() throws IOException {
        Set<String> targets = new HashSet<>();
        try (DirectoryStream<Path> links = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path link : links) {
                try {
                    targets.add(Files.readSymbolicLink(link).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // It is no longer ours.
                }
            }
        }
        return targets;
    }

    private static InetSocketAddress address(String hex) throws IOException {
        int colon = hex.indexOf(':');
        ByteBuffer bytes = ByteBuffer.allocate(colon / 2).order(ByteOrder.nativeOrder());
        for (int word = 0; word < colon; word += 8) {
            bytes.putInt(Integer.parseUnsignedInt(hex, word, word + 8, 16));
        }
        return new InetSocketAddress(
                InetAddress.getByAddress(bytes.array()), Integer.parseInt(hex.substring(colon + 1), 16));
    }
}
