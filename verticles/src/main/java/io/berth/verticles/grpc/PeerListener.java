package io.berth.verticles.grpc;

import io.berth.config.ConfigException;
import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.PeerSocket;
import io.berth.service.access.LocalCredentials;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The node's end of its {@link PeerSocket}. It reads nothing from a caller, so one thread serves them all. */
final class PeerListener implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PeerListener.class);
    private static final int BACKLOG = 1024;
    private static final Duration REST_AFTER_FAILURE = Duration.ofMillis(10);

    private final Home home;
    private final Path socket;
    private final ServerSocketChannel server;
    private final LocalCredentials credentials;

    private PeerListener(Home home, Path socket, ServerSocketChannel server, LocalCredentials credentials) {
        this.home = home;
        this.socket = socket;
        this.server = server;
        this.credentials = credentials;
    }

    /** Empty if it cannot, which leaves the node to those who have tokens. The caller holds the home's lock. */
    static Optional<PeerListener> open(Home home, LocalCredentials credentials) {
        Path socket = PeerSocket.of(home);
        try {
            PeerListener listener = new PeerListener(home, socket, bind(socket), credentials);
            Thread thread = new Thread(listener::serve, "berth-peers");
            thread.setDaemon(true);
            thread.start();
            return Optional.of(listener);
        } catch (IOException | UnsupportedOperationException failure) {
            LOG.warn(
                    "Other accounts cannot find this node, since it cannot listen on {}: {}",
                    socket,
                    failure.toString());
            return Optional.empty();
        }
    }

    @Override
    public void close() throws IOException {
        try (server) {
            Files.deleteIfExists(socket);
        }
    }

    private static ServerSocketChannel bind(Path socket) throws IOException {
        Path directory = Files.createDirectories(Objects.requireNonNull(socket.getParent()));
        if (!PeerSocket.isRoot(Files.getOwner(directory))) {
            throw new IOException(directory + " does not belong to root");
        }
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.deleteIfExists(socket);
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            server.bind(UnixDomainSocketAddress.of(socket), BACKLOG);
            Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
            return server;
        } catch (IOException failure) {
            server.close();
            throw failure;
        }
    }

    private void serve() {
        while (server.isOpen()) {
            try (SocketChannel caller = server.accept()) {
                greet(caller);
            } catch (IOException | ConfigException failure) {
                LOG.debug("A local caller was not greeted", failure);
                LockSupport.parkNanos(REST_AFTER_FAILURE.toNanos());
            }
        }
    }

    private void greet(SocketChannel caller) throws IOException {
        UserPrincipal peer = PeerSocket.peerOf(caller);
        // An account with no name is given as its number.
        String account = peer.getName().matches("-?[0-9]+") ? "uid" + peer.getName() : peer.getName();
        String credential = credentials.issue(account, PeerSocket.isRoot(peer));
        caller.write(ByteBuffer.wrap(new PeerSocket.Greeting(Endpoint.read(home), credential).toBytes()));
    }
}
