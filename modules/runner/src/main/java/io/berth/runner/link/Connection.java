package io.berth.runner.link;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Whole messages, in order, between a daemon and a supervisor. Any thread may send, and never blocks; one receives. A
 * peer that falls too far behind is disconnected, and catches up by connecting again.
 */
public final class Connection implements AutoCloseable {
    public static final int MAX_MESSAGE_BYTES = 8 << 20;

    private static final int MAX_UNSENT_MESSAGES = 100_000;
    private static final int BUFFER_BYTES = 64 << 10;

    private final ByteChannel channel;
    private final DataInputStream input;
    /** An empty entry closes the connection. */
    private final BlockingQueue<Optional<MessageLite>> unsent = new LinkedBlockingQueue<>(MAX_UNSENT_MESSAGES);

    private Connection(ByteChannel channel) {
        this.channel = channel;
        this.input = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel), BUFFER_BYTES));
    }

    /** Takes a thread of {@code writers} until the connection closes. */
    public static Connection over(ByteChannel channel, Executor writers) {
        Connection connection = new Connection(channel);
        writers.execute(connection::writeUntilClosed);
        return connection;
    }

    public void send(MessageLite message) {
        enqueue(Optional.of(message));
    }

    /** Throws {@link java.io.EOFException} once the peer has gone. */
    public <T> T receive(Parser<T> parser) throws IOException {
        return receive(parser, MAX_MESSAGE_BYTES);
    }

    public <T> T receive(Parser<T> parser, int maxBytes) throws IOException {
        int length = input.readInt();
        if (length < 0 || length > maxBytes) {
            throw new IOException("a message claims to have " + length + " bytes");
        }
        byte[] message = new byte[length];
        input.readFully(message);
        return parser.parseFrom(message);
    }

    public void closeWhenSent() {
        enqueue(Optional.empty());
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // It is unusable either way.
        }
        unsent.clear();
        unsent.offer(Optional.empty());
    }

    private void enqueue(Optional<MessageLite> entry) {
        if (!unsent.offer(entry)) {
            close();
        }
    }

    private void writeUntilClosed() {
        var output = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel), BUFFER_BYTES));
        try {
            for (Optional<MessageLite> next = unsent.take(); next.isPresent(); next = unsent.take()) {
                output.writeInt(next.get().getSerializedSize());
                next.get().writeTo(output);
                if (unsent.isEmpty()) {
                    output.flush();
                }
            }
            output.flush();
            close();
        } catch (IOException e) {
            // The peer has gone. The receiver closes, once it has read what the peer sent before that.
        } catch (InterruptedException e) {
            close();
            Thread.currentThread().interrupt();
        }
    }
}
