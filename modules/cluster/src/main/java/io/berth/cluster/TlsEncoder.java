package io.berth.cluster;

import com.hazelcast.internal.networking.HandlerStatus;
import com.hazelcast.internal.networking.OutboundHandler;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLHandshakeException;

/**
 * The last handler of a channel's output: it encrypts whatever Hazelcast's own have written. Hazelcast runs it on one
 * thread at a time, perhaps while {@link TlsDecoder} uses the same engine, which the engine allows.
 */
final class TlsEncoder extends OutboundHandler<ByteBuffer, ByteBuffer> {
    private final SSLEngine engine;
    private final TlsRefusal refusal;
    private final Runnable onEstablished;
    private final BooleanSupplier peerHasSpoken;

    TlsEncoder(SSLEngine engine, TlsRefusal refusal, Runnable onEstablished, BooleanSupplier peerHasSpoken) {
        this.engine = engine;
        this.refusal = refusal;
        this.onEstablished = onEstablished;
        this.peerHasSpoken = peerHasSpoken;
    }

    @Override
    public void handlerAdded() {
        dst = ByteBuffer.allocate(MemberTls.BUFFER_BYTES).flip();
    }

    @Override
    public HandlerStatus onWrite() throws IOException {
        if (peerHasSpoken.getAsBoolean()) {
            return write();
        }
        synchronized (refusal) {
            return write();
        }
    }

    private HandlerStatus write() throws IOException {
        dst.compact();
        try {
            while (true) {
                HandshakeStatus turn = engine.getHandshakeStatus();
                if (refusal.isMade() || turn == HandshakeStatus.NEED_UNWRAP || turn == HandshakeStatus.NEED_TASK) {
                    return HandlerStatus.BLOCKED;
                }
                if (turn == HandshakeStatus.NOT_HANDSHAKING && !src.hasRemaining()) {
                    // Hazelcast holds its packets until the peer's greeting wakes it, and spins if it is clean
                    // meanwhile.
                    return peerHasSpoken.getAsBoolean() ? HandlerStatus.CLEAN : HandlerStatus.BLOCKED;
                }
                if (!encryptRecord(turn)) {
                    return HandlerStatus.DIRTY;
                }
            }
        } catch (SSLHandshakeException failure) {
            refusal.make(failure);
            return HandlerStatus.BLOCKED;
        } finally {
            dst.flip();
        }
    }

    /** False if the socket has to take some bytes first. */
    private boolean encryptRecord(HandshakeStatus turn) throws IOException {
        SSLEngineResult result = engine.wrap(src, dst);
        if (result.getStatus() == SSLEngineResult.Status.CLOSED) {
            throw new EOFException("The TLS session has ended");
        }
        if (result.getHandshakeStatus() == HandshakeStatus.FINISHED) {
            onEstablished.run();
        }
        if (turn == HandshakeStatus.NEED_WRAP || result.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            // The decoder may hold records that had to wait for this one, and no more bytes need arrive to wake it.
            channel.inboundPipeline().wakeup();
        }
        return result.bytesProduced() > 0;
    }
}
