package io.berth.runner.posix;

import io.berth.runner.os.Duplex;
import io.berth.runner.os.Transport;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ByteChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** A socket in the supervisor's directory. Only on Linux may that directory's path be of any length. */
public record UnixSocketTransport(Path directory) implements Transport {
    public static final String NAME = "socket";
    private static final int MAX_ADDRESS_BYTES = 100;

    @Override
    public ByteChannel connect() throws IOException {
        return new Duplex(withAddress(SocketChannel::open));
    }

    @Override
    public Acceptor listen() throws IOException {
        Files.deleteIfExists(directory.resolve(NAME));
        ServerSocketChannel server = withAddress(ServerSocketChannel.open(StandardProtocolFamily.UNIX)::bind);
        return () -> new Duplex(server.accept());
    }

    public boolean hasShortAddress() {
        return directory.resolve(NAME).toString().getBytes(StandardCharsets.UTF_8).length <= MAX_ADDRESS_BYTES;
    }

    private <T> T withAddress(AddressUse<T> use) throws IOException {
        Path socket = directory.resolve(NAME);
        if (hasShortAddress()) {
            return use.apply(UnixDomainSocketAddress.of(socket));
        }
        // An open directory has a short name under /proc. Java does not say which, so it is looked for.
        Path real = directory.toRealPath();
        try (FileChannel held = FileChannel.open(real);
                DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
            for (Path descriptor : descriptors) {
                if (pointsTo(descriptor, real)) {
                    return use.apply(UnixDomainSocketAddress.of(descriptor.resolve(NAME)));
                }
            }
        }
        throw new IOException("/proc/self/fd does not list " + real);
    }

    private static boolean pointsTo(Path link, Path target) {
        try {
            return Files.readSymbolicLink(link).equals(target);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    private interface AddressUse<T> {
        T apply(UnixDomainSocketAddress address) throws IOException;
    }
}
