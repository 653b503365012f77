package io.berth.cluster;

import com.hazelcast.internal.networking.Channel;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLHandshakeException;

/**
 * Tells a caller that its handshake was refused, which it could not otherwise tell from a crash. The connection then
 * carries nothing, and stays until the caller or the handshake's time limit ends it: to close it with bytes unread
 * would send a reset, which can overtake the alert. Both handlers hold its lock until the handshake is over, or the
 * one that did not meet the failure would find the engine closed, and close the connection first.
 */
final class TlsRefusal {
    private final SSLEngine engine;
    private final Channel channel;
    private volatile boolean made;

    TlsRefusal(SSLEngine engine, Channel channel) {
        this.engine = engine;
        this.channel = channel;
    }

    boolean isMade() {
        return made;
    }

    /** The side that dialled has nobody to tell, and throws. */
    synchronized void make(SSLHandshakeException cause) throws IOException {
        if (engine.getUseClientMode()) {
            throw cause;
        }
        if (!made) {
            made = true;
            ByteBuffer alert = ByteBuffer.allocate(MemberTls.BUFFER_BYTES);
            engine.wrap(ByteBuffer.allocate(0), alert);
            channel.socket().getChannel().write(alert.flip());
            channel.socket().shutdownOutput();
        }
    }
}
