package io.berth.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.Parser;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/**
 * gRPC-Web over the JDK's lightest HTTP client, which starts far sooner than any gRPC library. Each call looks the node
 * up afresh and is sent at most once. Only whole messages are delivered, and a reply that ends without a status
 * is UNAVAILABLE. Any thread may call.
 */
final class GrpcWeb {
    private static final String CONTENT_TYPE = "application/grpc-web+proto";
    private static final String STATUS = "grpc-status";
    private static final String MESSAGE = "grpc-message";
    private static final String UNIMPLEMENTED = "12";
    private static final int FRAME_HEADER_BYTES = 5;
    private static final int TRAILER_FLAG = 0x80;
    private static final int MAX_FRAME_BYTES = 64 << 20;
    private static final int CONNECT_TIMEOUT_MILLIS = 5000;

    /** A frozen node's kernel still accepts connections, so only the handshake shows that nobody is there. */
    private static final Duration HANDSHAKE_BEFORE_NEXT = Duration.ofSeconds(5);

    /** With no other to turn to, a node that is merely busy is worth waiting for. */
    private static final Duration HANDSHAKE_WITH_LAST = Duration.ofSeconds(20);

    private record Connected(Destination.Target target, HttpURLConnection connection) {}

    private final Destination destination;

    GrpcWeb(Destination destination) {
        this.destination = destination;
    }

    /** Hands each reply to the consumer, and returns when the call has succeeded. */
    <T> void call(String method, byte[] request, Parser<T> parser, Duration maxSilence, Consumer<T> replies) {
        if (request.length > Limits.REQUEST_BYTES) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    "the request is " + request.length + " bytes and the limit is " + Limits.REQUEST_BYTES
                            + ". Move long arguments or variables into a file.");
        }

        byte[] frame = ByteBuffer.allocate(FRAME_HEADER_BYTES + request.length)
                .put((byte) 0)
                .putInt(request.length)
                .put(request)
                .array();
        Connected node = connect(method, frame.length, maxSilence);
        try {
            try (OutputStream body = node.connection().getOutputStream()) {
                body.write(frame);
            }
            receive(node.connection(), parser, replies);
        } catch (IOException e) {
            destination.passOver(node.target());
            throw explain(node.target(), e);
        } catch (BerthException refusal) {
            if (refusal.code() == ErrorCode.UNAVAILABLE) {
                destination.passOver(node.target());
            }
            throw refusal;
        } finally {
            node.connection().disconnect();
        }
    }

    static boolean isOfUnknownMethod(BerthException refusal) {
        return refusal.getCause() instanceof UnsupportedOperationException;
    }

    /** With the first node that takes the connection. Nothing has been sent to the others, so any call may move on. */
    private Connected connect(String method, int length, Duration maxSilence) {
        List<BerthException> failures = new ArrayList<>();
        List<Destination.Target> targets = destination.targets();
        for (Destination.Target target : targets) {
            Duration handshake = failures.size() == targets.size() - 1 ? HANDSHAKE_WITH_LAST : HANDSHAKE_BEFORE_NEXT;
            try {
                return new Connected(target, open(target, method, length, handshake, maxSilence));
            } catch (IOException e) {
                destination.passOver(target);
                failures.add(explain(target, e));
            }
        }
        if (failures.size() == 1) {
            throw failures.get(0);
        }
        boolean mayReturn = failures.stream().anyMatch(failure -> failure.code() == ErrorCode.UNAVAILABLE);
        throw new BerthException(
                mayReturn ? ErrorCode.UNAVAILABLE : failures.get(0).code(),
                failures.stream().map(BerthException::sentence).collect(joining("\n")));
    }

    private static HttpURLConnection open(
            Destination.Target target, String method, int length, Duration handshake, Duration maxSilence)
            throws IOException {
        String scheme = target.tls().isPresent() ? "https" : "http";
        URI uri = URI.create(scheme + "://" + target.address() + "/berth.v1.Berth/" + method);
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(Proxy.NO_PROXY);
        connection.setRequestMethod("POST");
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        connection.setReadTimeout((int) maxSilence.toMillis());
        connection.setRequestProperty("Content-Type", CONTENT_TYPE);
        connection.setRequestProperty("Accept", CONTENT_TYPE);
        connection.setRequestProperty("Connection", "close");
        connection.setRequestProperty(
                "Authorization", "Bearer " + target.token().get());
        connection.setDoOutput(true);
        // Streaming also stops the JDK from sending a failed POST again by itself, to whoever has the port by then.
        connection.setFixedLengthStreamingMode(length);
        if (connection instanceof HttpsURLConnection encrypted) {
            target.tls().orElseThrow().connect(encrypted, handshake);
        } else {
            connection.connect();
        }
        return connection;
    }

    private static BerthException explain(Destination.Target target, IOException failure) {
        String cause = failure instanceof EOFException
                ? "the connection ended early"
                : failure instanceof UnknownHostException ? "no such host" : failure.getMessage();
        BerthException refusal = target.tls()
                .flatMap(tls -> tls.distrust(target.address(), failure))
                .orElseGet(() -> new BerthException(
                        ErrorCode.UNAVAILABLE, "no answer from the node at " + target.address() + " (" + cause + ")."));
        refusal.initCause(failure);
        return refusal;
    }

    private static <T> void receive(HttpURLConnection connection, Parser<T> parser, Consumer<T> replies)
            throws IOException {
        int httpStatus = connection.getResponseCode();
        String statusWithoutBody = connection.getHeaderField(STATUS);
        if (statusWithoutBody != null) {
            check(statusWithoutBody, connection.getHeaderField(MESSAGE));
            return;
        }
        if (httpStatus != HttpURLConnection.HTTP_OK) {
            throw new IOException("HTTP status " + httpStatus);
        }
        DataInputStream body = new DataInputStream(connection.getInputStream());
        while (true) {
            int flags = body.readUnsignedByte();
            byte[] payload = readPayload(body);
            if ((flags & TRAILER_FLAG) != 0) {
                Map<String, String> trailers = parseTrailers(payload);
                check(trailers.getOrDefault(STATUS, "missing"), trailers.get(MESSAGE));
                return;
            }
            replies.accept(parser.parseFrom(payload));
        }
    }

    private static byte[] readPayload(DataInputStream body) throws IOException {
        long length = Integer.toUnsignedLong(body.readInt());
        if (length > MAX_FRAME_BYTES) {
            throw new BerthException(
                    ErrorCode.TOO_LARGE,
                    "the node's reply is " + length + " bytes and the limit is " + MAX_FRAME_BYTES + ".");
        }
        byte[] payload = new byte[(int) length];
        body.readFully(payload);
        return payload;
    }

    private static Map<String, String> parseTrailers(byte[] payload) {
        Map<String, String> trailers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line : new String(payload, UTF_8).split("\n", -1)) {
            int colon = line.indexOf(':');
            if (colon > 0) {
                trailers.put(line.substring(0, colon), line.substring(colon + 1).strip());
            }
        }
        return trailers;
    }

    private static void check(String status, @Nullable String encodedMessage) {
        if (status.equals("0")) {
            return;
        }
        String message = encodedMessage == null ? "no reason given" : percentDecode(encodedMessage);
        // A status that the gRPC server itself produced, as when it shuts down, has no code of Berth's in its message.
        boolean transientStatus = status.equals("1") || status.equals("14");
        BerthException refusal = BerthException.parse(message)
                .orElseGet(() -> new BerthException(
                        transientStatus ? ErrorCode.UNAVAILABLE : ErrorCode.INTERNAL,
                        "the node answered with gRPC status " + status + " (" + message + ")."));
        if (status.equals(UNIMPLEMENTED)) {
            refusal.initCause(new UnsupportedOperationException());
        }
        throw refusal;
    }

    private static String percentDecode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException malformed) {
            return text;
        }
    }
}
