package io.berth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.LogPosition;
import io.berth.api.v1.LogStream;
import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import io.berth.config.PrivateFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A node as a client sees it: the real lock, endpoint and token files, and scripted gRPC-Web replies on loopback. */
final class StandInNode implements AutoCloseable {
    static final String TOKEN = "owners-token";

    private final Map<String, List<Script>> scripts = new ConcurrentHashMap<>();
    private final Map<String, List<byte[]>> requests = new ConcurrentHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Home home;
    private final NodeLock lock;
    private final HttpServer server;

    StandInNode(Home home) throws IOException {
        this.home = home;
        lock = NodeLock.acquire(home);
        PrivateFiles.writeAtomically(home.tokenFile(), (TOKEN + "\n").getBytes(UTF_8));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/berth.v1.Berth/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    StandInNode ready(String... warnings) {
        InetSocketAddress address = server.getAddress();
        String host = address.getAddress().getHostAddress();
        new Endpoint(ProcessHandle.current().pid(), "gpu-1", host, address.getPort(), 0, 0, List.of(warnings))
                .write(home);
        return this;
    }

    /** One script for each call in turn; the last one repeats. */
    StandInNode on(String method, Script... turns) {
        scripts.put(method, List.of(turns));
        return this;
    }

    <T> List<T> requests(String method, Parser<T> parser) {
        return requests.getOrDefault(method, List.of()).stream()
                .map(bytes -> parse(parser, bytes))
                .toList();
    }

    int calls(String method) {
        return requests.getOrDefault(method, List.of()).size();
    }

    /** Leaves the port open, as if another person's node had taken it over. */
    void dropLock() {
        lock.close();
    }

    @Override
    public void close() {
        lock.close();
        server.stop(0);
        threads.shutdownNow();
    }

    static Script answer(MessageLite... messages) {
        return call -> call.send(messages).succeed();
    }

    /** With the status in the HTTP headers. */
    static Script refuse(ErrorCode code, String sentence) {
        return status(code.grpcStatus(), encode(code, sentence));
    }

    static Script unknownMethod() {
        return status(12, "Method%20not%20found");
    }

    private static Script status(int status, String encodedMessage) {
        return call -> {
            call.exchange.getResponseHeaders().add("grpc-status", Integer.toString(status));
            call.exchange.getResponseHeaders().add("grpc-message", encodedMessage);
            // As a real node says. Otherwise the client may send its next call down a connection that is closing.
            call.exchange.getResponseHeaders().add("connection", "close");
            call.exchange.sendResponseHeaders(200, -1);
        };
    }

    static Script hangUp() {
        return call -> {};
    }

    static LogChunk chunk(LogStream stream, String text, long stdoutOffset, long stderrOffset) {
        return LogChunk.newBuilder()
                .setStream(stream)
                .setData(ByteString.copyFromUtf8(text))
                .setNext(LogPosition.newBuilder()
                        .setAttempt(1)
                        .setStdoutOffset(stdoutOffset)
                        .setStderrOffset(stderrOffset))
                .build();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String method = path.substring(path.lastIndexOf('/') + 1);
            byte[] frame = exchange.getRequestBody().readAllBytes();
            Call call = new Call(exchange, Arrays.copyOfRange(frame, 5, frame.length));
            List<byte[]> earlier = requests.computeIfAbsent(method, first -> new CopyOnWriteArrayList<>());
            int turn = earlier.size();
            earlier.add(call.request);
            if (!("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("authorization"))) {
                refuse(ErrorCode.UNAUTHENTICATED, "the token is not valid.").run(call);
                return;
            }
            List<Script> turns = scripts.getOrDefault(method, List.of(refuse(ErrorCode.INTERNAL, "no " + method)));
            turns.get(Math.min(turn, turns.size() - 1)).run(call);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        }
    }

    private static String encode(ErrorCode code, String sentence) {
        return URLEncoder.encode(new BerthException(code, sentence).getMessage(), UTF_8)
                .replace("+", "%20")
                .replace("%2B", "+");
    }

    private static <T> T parse(Parser<T> parser, byte[] bytes) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    interface Script {
        void run(Call call) throws IOException, InterruptedException;
    }

    static final class Call {
        private final HttpExchange exchange;
        private final byte[] request;

        private Call(HttpExchange exchange, byte[] request) {
            this.exchange = exchange;
            this.request = request;
        }

        <T> T request(Parser<T> parser) {
            return parse(parser, request);
        }

        Call send(MessageLite... messages) throws IOException {
            for (MessageLite message : messages) {
                write(frame(0, message.toByteArray()));
            }
            return this;
        }

        void sendHalf(MessageLite message) throws IOException {
            byte[] frame = frame(0, message.toByteArray());
            write(Arrays.copyOf(frame, frame.length / 2));
        }

        void succeed() throws IOException {
            write(frame(0x80, "grpc-status: 0\r\n".getBytes(UTF_8)));
        }

        /** With the status in the trailer frame. */
        void fail(ErrorCode code, String sentence) throws IOException {
            String trailers = "grpc-status:" + code.grpcStatus() + "\r\ngrpc-message:" + encode(code, sentence);
            write(frame(0x80, trailers.getBytes(UTF_8)));
        }

        private void write(byte[] bytes) throws IOException {
            if (exchange.getResponseCode() < 0) {
                exchange.sendResponseHeaders(200, 0);
            }
            exchange.getResponseBody().write(bytes);
            exchange.getResponseBody().flush();
        }

        private static byte[] frame(int flags, byte[] payload) {
            return ByteBuffer.allocate(5 + payload.length)
                    .put((byte) flags)
                    .putInt(payload.length)
                    .put(payload)
                    .array();
        }
    }
}
