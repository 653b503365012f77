package io.berth.bench;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;

/** The core gets its messages from the bus or the disk, so no two of them share an object. */
final class Wire {
    private Wire() {}

    static <T extends MessageLite> T copy(T message, Parser<T> parser) {
        try {
            return parser.parseFrom(message.toByteArray());
        } catch (InvalidProtocolBufferException impossible) {
            throw new AssertionError(impossible);
        }
    }
}
