package io.berth.cluster;

import com.hazelcast.internal.networking.HandlerStatus;
import com.hazelcast.internal.networking.InboundHandler;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/**
 * The first handler of a channel's input: Hazelcast's own see only what it has decrypted, and so nothing from a peer
 * without a certificate. Runs on the channel's input thread. An exception closes the connection.
 */
final class TlsDecoder extends InboundHandler<ByteBuffer, ByteBuffer> {
    private final SSLEngine engine;
    private final TlsRefusal refusal;
    private final Runnable onEstablished;

    /** Holds a whole record, since the next handler's buffer is three bytes long until it knows the protocol. */
    private final ByteBuffer plaintext =
            ByteBuffer.allocate(MemberTls.BUFFER_BYTES).flip();

    private volatile boolean peerHasSpoken;

    TlsDecoder(SSLEngine engine, TlsRefusal refusal, Runnable onEstablished) {
        this.engine = engine;
        this.refusal = refusal;
        this.onEstablished = onEstablished;
    }

    @Override
    public void handlerAdded() {
        src = ByteBuffer.allocate(MemberTls.BUFFER_BYTES);
    }

    @Override
    public HandlerStatus onRead() throws IOException {
        if (peerHasSpoken) {
            return read();
        }
        synchronized (refusal) {
            return read();
        }
    }

    private HandlerStatus read() throws IOException {
        if (refusal.isMade()) {
            src.clear();
            return HandlerStatus.CLEAN;
        }
        src.flip();
        try {
            do {
                handOver();
                if (plaintext.hasRemaining()) {
                    return HandlerStatus.DIRTY;
                }
            } while (decryptRecord());
            return HandlerStatus.CLEAN;
        } catch (SSLHandshakeException failure) {
            refusal.make(failure);
            src.position(src.limit());
            return HandlerStatus.CLEAN;
        } finally {
            src.compact();
        }
    }

    /** Whether anything has been decrypted. Any thread may ask. */
    boolean peerHasSpoken() {
        return peerHasSpoken;
    }

    private void handOver() {
        int length = Math.min(plaintext.remaining(), dst.remaining());
        dst.put(plaintext.slice(plaintext.position(), length));
        plaintext.position(plaintext.position() + length);
    }

    /** False if it needs more bytes, or if the engine has to write first. */
    private boolean decryptRecord() throws IOException {
        if (!src.hasRemaining()) {
            return false;
        }
        SSLEngineResult result = engine.unwrap(src, plaintext.clear());
        plaintext.flip();
        if (plaintext.hasRemaining()) {
            peerHasSpoken = true;
        }
        switch (result.getStatus()) {
            case CLOSED -> throw new EOFException("The peer ended the TLS session");
            case BUFFER_OVERFLOW -> throw new SSLException("The peer sent an oversized TLS record");
            case OK, BUFFER_UNDERFLOW -> {}
        }
        if (result.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
            advanceHandshake(result);
        }
        return result.bytesConsumed() > 0;
    }

    private void advanceHandshake(SSLEngineResult result) {
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
            task.run();
        }
        if (result.getHandshakeStatus() == HandshakeStatus.FINISHED) {
            onEstablished.run();
        }
        // The encoder is blocked until it is the engine's turn to write.
        channel.outboundPipeline().wakeup();
    }
}
