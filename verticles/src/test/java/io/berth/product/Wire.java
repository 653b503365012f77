package io.berth.product;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.util.List;

/** A protobuf message by its field numbers alone, so that a test owes nothing to the proto file that it checks. */
record Wire(UnknownFieldSet fields) {
    static final Wire EMPTY = new Wire(UnknownFieldSet.getDefaultInstance());

    static Wire parse(ByteString bytes) {
        try {
            return new Wire(UnknownFieldSet.parseFrom(bytes));
        } catch (InvalidProtocolBufferException e) {
            throw new AssertionError(e);
        }
    }

    static Wire of(int field, String text) {
        return EMPTY.with(field, text);
    }

    Wire with(int field, String text) {
        return with(field, UnknownFieldSet.Field.newBuilder().addLengthDelimited(ByteString.copyFromUtf8(text)));
    }

    Wire with(int field, long number) {
        return with(field, UnknownFieldSet.Field.newBuilder().addVarint(number));
    }

    Wire withEntry(int field, String key, String value) {
        return with(
                field,
                UnknownFieldSet.Field.newBuilder()
                        .addLengthDelimited(of(1, key).with(2, value).fields.toByteString()));
    }

    String text(int field) {
        return String.join("", texts(field));
    }

    List<String> texts(int field) {
        return fields.getField(field).getLengthDelimitedList().stream()
                .map(ByteString::toStringUtf8)
                .toList();
    }

    long number(int field) {
        return fields.getField(field).getVarintList().stream().findFirst().orElse(0L);
    }

    List<Wire> messages(int field) {
        return fields.getField(field).getLengthDelimitedList().stream()
                .map(Wire::parse)
                .toList();
    }

    private Wire with(int field, UnknownFieldSet.Field.Builder value) {
        return new Wire(fields.toBuilder().mergeField(field, value.build()).build());
    }
}
