package io.berth.batch.script.step;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** A port that lets in only the processes of this job, each on a thread of its own. */
final class Door implements Closeable {
    interface Guest {
        void serve(Channel channel) throws IOException, InterruptedException;
    }

    private static final int MOST_STRANGERS = 64;
    private static final int BACKLOG = 512;

    private final ServerSocket server;
    private final Semaphore strangers = new Semaphore(MOST_STRANGERS);

    /** A port of 0 is any. */
    Door(Meeting meeting, int port, Guest guest) throws IOException {
        server = new ServerSocket(port, BACKLOG, ownAddress(meeting.hosts().get(meeting.rank())));
        Threads.start(() -> {
            while (true) {
                strangers.acquire();
                Socket socket = server.accept();
                Threads.start(() -> admit(socket, meeting.secret(), guest));
            }
        });
    }

    int port() {
        return server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void admit(Socket socket, String secret, Guest guest) throws IOException, InterruptedException {
        try (socket) {
            Channel channel;
            try {
                channel = Channel.accept(socket, secret);
            } finally {
                strangers.release();
            }
            guest.serve(channel);
        }
    }

    /** Null, which is every interface, where the node is known by an address that it does not have, as behind NAT. */
    private static @Nullable InetAddress ownAddress(String host) {
        try (Socket probe = new Socket()) {
            probe.bind(new InetSocketAddress(InetAddress.getByName(host), 0));
            return probe.getLocalAddress();
        } catch (IOException notOurs) {
            return null;
        }
    }
}
