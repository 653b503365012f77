package io.berth.cluster.bus;

import com.google.protobuf.Message;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.MessageCodec;

/**
 * Within a process a message is passed as it is, being immutable. From another process it arrives as bytes, which the
 * receiver parses as the type that its address names.
 */
final class ProtobufCodec implements MessageCodec<Message, Object> {
    static final String NAME = "protobuf";

    @Override
    public void encodeToWire(Buffer buffer, Message message) {
        byte[] bytes = message.toByteArray();
        buffer.appendInt(bytes.length).appendBytes(bytes);
    }

    @Override
    public Object decodeFromWire(int position, Buffer buffer) {
        int start = position + Integer.BYTES;
        return buffer.getBytes(start, start + buffer.getInt(position));
    }

    @Override
    public Object transform(Message message) {
        return message;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public byte systemCodecID() {
        return -1;
    }
}
