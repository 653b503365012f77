package io.berth.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import jdk.net.ExtendedSocketOptions;

/**
 * How other accounts find a node that root runs, whose home they cannot read. Whoever connects to its Unix socket is
 * told the endpoint and given a credential for the account that the kernel names. Only root can make a socket in that
 * directory, and a client asks the kernel who listens before it believes a word.
 */
public final class PeerSocket {
    public static final String ROOT = "root";

    private static final Path DIRECTORY = Path.of("/var/run/berth");
    private static final String CREDENTIAL = "credential";
    private static final int MAX_BYTES = 4096;
    private static final long PATIENCE_MILLIS = 10_000;

    /** A node that is still starting has no endpoint. */
    public record Greeting(Optional<Endpoint> endpoint, String credential) {
        public byte[] toBytes() {
            Properties fields = endpoint.map(Endpoint::fields).orElseGet(Properties::new);
            fields.keySet().removeIf(key -> key.toString().startsWith("warning."));
            fields.setProperty(CREDENTIAL, credential);
            return Endpoint.bytesOf(fields);
        }

        /** Leaves the credential out. */
        @Override
        public String toString() {
            return endpoint.toString();
        }
    }

    private PeerSocket() {}

    /** On Windows, root is a name like any other. */
    public static boolean isOfferedBy(String account) {
        return account.equals(ROOT) && Home.isGuarded(DIRECTORY);
    }

    /** Named after the home, since root may run several nodes. */
    public static Path of(Home home) {
        Path directory;
        try {
            directory = home.directory().toRealPath();
        } catch (IOException hidden) {
            directory = home.directory().normalize();
        }
        return DIRECTORY.resolve(UUID.nameUUIDFromBytes(directory.toString().getBytes(UTF_8)) + ".sock");
    }

    /** Empty unless root listens there. It throws if root does, and says nothing. */
    public static Optional<Greeting> ask(Path socket) throws IOException {
        if (!Files.exists(socket)) {
            return Optional.empty();
        }
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            channel.configureBlocking(false);
            try {
                channel.connect(UnixDomainSocketAddress.of(socket));
            } catch (ConnectException leftByACrash) {
                return Optional.empty();
            }
            return isRoot(peerOf(channel)) ? Optional.of(parse(readAll(channel))) : Optional.empty();
        } catch (IllegalArgumentException damaged) {
            throw new IOException("its greeting makes no sense", damaged);
        }
    }

    /** The account at the other end, by the kernel's word. */
    public static UserPrincipal peerOf(SocketChannel channel) throws IOException {
        return channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user();
    }

    /** Principals are equal when their numbers are. */
    public static boolean isRoot(UserPrincipal account) throws IOException {
        return account.equals(
                FileSystems.getDefault().getUserPrincipalLookupService().lookupPrincipalByName(ROOT));
    }

    private static Properties readAll(SocketChannel channel) throws IOException {
        ByteBuffer content = ByteBuffer.allocate(MAX_BYTES);
        try (Selector selector = Selector.open()) {
            channel.register(selector, SelectionKey.OP_READ);
            while (content.hasRemaining() && channel.read(content) >= 0) {
                selector.selectedKeys().clear();
                if (selector.select(PATIENCE_MILLIS) == 0) {
                    throw new SocketTimeoutException("it said nothing for " + PATIENCE_MILLIS / 1000 + " s");
                }
            }
        }
        Properties fields = new Properties();
        fields.load(new ByteArrayInputStream(content.array(), 0, content.position()));
        return fields;
    }

    private static Greeting parse(Properties fields) throws IOException {
        String credential = fields.getProperty(CREDENTIAL);
        if (credential == null) {
            throw new IOException("the connection ended early");
        }
        return new Greeting(
                fields.containsKey("pid") ? Optional.of(Endpoint.from(fields)) : Optional.empty(), credential);
    }
}
