package io.berth.verticles.grpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.vertx.grpc.common.GrpcMessage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Turns a call's bytes into its request. Nothing is inflated or built before the caller is known. */
final class Requests {
    /** More than a command of the largest size has words. An empty field is two bytes, and hundreds once it is built. */
    private static final int FIELDS = 200_000;

    private final int limit;

    Requests(int limit) {
        this.limit = limit;
    }

    byte[] unpack(GrpcMessage message) {
        byte[] bytes = message.payload().getBytes();
        if (message.encoding().equals("gzip")) {
            try (InputStream inflated = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
                bytes = inflated.readNBytes(limit + 1);
            } catch (IOException damaged) {
                throw malformed();
            }
        }
        if (bytes.length > limit) {
            throw tooLarge();
        }
        return bytes;
    }

    @SuppressWarnings("unchecked") // A message's parser makes its own type.
    static <Q extends Message> Q parse(Q prototype, byte[] bytes) {
        try {
            CodedInputStream fields = CodedInputStream.newInstance(bytes);
            for (int count = 0; !fields.isAtEnd() && fields.skipField(fields.readTag()); count++) {
                if (count == FIELDS) {
                    throw new BerthException(
                            ErrorCode.TOO_LARGE,
                            "the request has more than " + FIELDS + " fields and items. Split it.");
                }
            }
            return (Q) prototype.getParserForType().parseFrom(bytes);
        } catch (IOException invalid) {
            throw malformed();
        }
    }

    BerthException tooLarge() {
        return new BerthException(
                ErrorCode.TOO_LARGE, "the request is over the limit of " + limit + " bytes. Put the data in a file.");
    }

    static BerthException malformed() {
        return new BerthException(
                ErrorCode.BAD_REQUEST, "the request is not one whole protobuf message of this method's type.");
    }
}
