package io.berth.runner.link;

import io.berth.config.HostPort;
import io.berth.config.PrivateFiles;
import io.berth.runner.os.Duplex;
import io.berth.runner.os.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.SecureRandom;

/**
 * A port of the loopback address, which every account can reach. So each supervisor writes two fresh secrets to a
 * private file: a daemon proves itself with one, and sends nothing more until the supervisor has answered with the
 * other. Whoever takes over a dead supervisor's port learns only a secret that is no longer good.
 */
public record LoopbackTransport(Path directory) implements Transport {
    static final int SECRET_BYTES = 32;
    private static final int FILE_BYTES = Integer.BYTES + 2 * SECRET_BYTES;
    private static final int PATIENCE_MILLIS = 10_000;

    @Override
    public ByteChannel connect() throws IOException {
        ByteBuffer published = ByteBuffer.wrap(Files.readAllBytes(file()));
        int port = published.remaining() == FILE_BYTES ? published.getInt() : 0;
        if (port < 1 || port > HostPort.HIGHEST_PORT) {
            throw new IOException(file() + " is damaged");
        }
        byte[] daemons = new byte[SECRET_BYTES];
        byte[] supervisors = new byte[SECRET_BYTES];
        published.get(daemons).get(supervisors);

        SocketChannel channel = SocketChannel.open();
        try {
            Socket socket = channel.socket();
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(PATIENCE_MILLIS);
            socket.connect(address(port), PATIENCE_MILLIS);
            socket.getOutputStream().write(daemons);
            if (!MessageDigest.isEqual(supervisors, socket.getInputStream().readNBytes(SECRET_BYTES))) {
                throw new IOException("what listens on port " + port + " is not this node's supervisor");
            }
            return new Duplex(channel);
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    @Override
    public Acceptor listen() throws IOException {
        SecureRandom random = new SecureRandom();
        byte[] daemons = new byte[SECRET_BYTES];
        byte[] supervisors = new byte[SECRET_BYTES];
        random.nextBytes(daemons);
        random.nextBytes(supervisors);
        ServerSocketChannel server = ServerSocketChannel.open().bind(address(0));
        Doorkeeper doorkeeper = new Doorkeeper(server, daemons, supervisors);
        // In place, which needs no free space after the first time. A daemon that reads it half written tries again.
        try (FileChannel file = FileChannel.open(file(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            PrivateFiles.restrict(file());
            file.write(ByteBuffer.allocate(FILE_BYTES)
                    .putInt(server.socket().getLocalPort())
                    .put(daemons)
                    .put(supervisors)
                    .flip());
            file.truncate(FILE_BYTES);
        }
        return doorkeeper;
    }

    Path file() {
        return directory.resolve("port");
    }

    private static InetSocketAddress address(int port) throws IOException {
        return new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port);
    }
}
