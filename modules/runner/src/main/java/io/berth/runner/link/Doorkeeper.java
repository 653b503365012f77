package io.berth.runner.link;

import io.berth.runner.os.Duplex;
import io.berth.runner.os.Transport;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Admits the connections that begin with the daemon's secret. Silent ones hold up nobody. One thread may use it. */
final class Doorkeeper implements Transport.Acceptor {
    /** Beyond this many, the one that has been silent for longest is closed. */
    static final int MAX_WAITING = 64;

    private final ServerSocketChannel server;
    private final byte[] expected;
    private final byte[] answer;
    private final Selector selector;
    private final Map<SelectionKey, ByteBuffer> waiting = new LinkedHashMap<>();

    Doorkeeper(ServerSocketChannel server, byte[] expected, byte[] answer) throws IOException {
        this.server = server;
        this.expected = expected;
        this.answer = answer;
        this.selector = Selector.open();
        server.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    @Override
    public ByteChannel accept() throws IOException {
        while (true) {
            selector.select();
            selector.selectedKeys().clear();
            takeNewcomer();
            for (Map.Entry<SelectionKey, ByteBuffer> caller : List.copyOf(waiting.entrySet())) {
                SelectionKey key = caller.getKey();
                try {
                    if (hasProvedItself((SocketChannel) key.channel(), caller.getValue())) {
                        return admit(key);
                    }
                } catch (IOException strangerOrGone) {
                    turnAway(key);
                }
            }
        }
    }

    private void takeNewcomer() throws IOException {
        SocketChannel newcomer = server.accept();
        if (newcomer == null) {
            return;
        }
        if (waiting.size() == MAX_WAITING) {
            turnAway(waiting.keySet().iterator().next());
        }
        waiting.put(
                newcomer.configureBlocking(false).register(selector, SelectionKey.OP_READ),
                ByteBuffer.allocate(expected.length));
    }

    /** False while more is to come. */
    private boolean hasProvedItself(SocketChannel caller, ByteBuffer said) throws IOException {
        if (caller.read(said) < 0) {
            throw new EOFException();
        }
        if (said.hasRemaining()) {
            return false;
        }
        byte[] secret = new byte[expected.length];
        said.get(0, secret);
        if (!MessageDigest.isEqual(expected, secret)) {
            throw new IOException("a wrong secret");
        }
        return true;
    }

    private ByteChannel admit(SelectionKey key) throws IOException {
        SocketChannel daemon = (SocketChannel) key.channel();
        waiting.remove(key);
        key.cancel();
        selector.selectNow(); // Until then it counts as registered, and closing it would not reach the peer.
        daemon.configureBlocking(true);
        daemon.socket().setTcpNoDelay(true);
        daemon.write(ByteBuffer.wrap(answer));
        return new Duplex(daemon);
    }

    private void turnAway(SelectionKey key) throws IOException {
        waiting.remove(key);
        key.channel().close();
    }
}
