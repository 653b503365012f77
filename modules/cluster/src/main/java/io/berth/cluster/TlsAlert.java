package io.berth.cluster;

import com.hazelcast.internal.networking.Channel;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLHandshakeException;

/** Tells a peer that its handshake was refused, which it could not otherwise tell from a crash. */
final class TlsAlert {
    private TlsAlert() {}

    /** Straight to the socket, since Hazelcast closes it as soon as the returned failure is thrown. */
    static SSLHandshakeException sendFor(SSLHandshakeException refusal, SSLEngine engine, Channel channel) {
        try {
            ByteBuffer alert = ByteBuffer.allocate(MemberTls.BUFFER_BYTES);
            engine.wrap(ByteBuffer.allocate(0), alert);
            channel.socket().getChannel().write(alert.flip());
        } catch (IOException peerHasGone) {
            refusal.addSuppressed(peerHasGone);
        }
        return refusal;
    }
}
