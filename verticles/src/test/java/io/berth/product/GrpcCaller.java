package io.berth.product;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import io.vertx.grpc.client.GrpcClientOptions;
import io.vertx.grpc.client.GrpcClientResponse;
import io.vertx.grpc.common.GrpcStatus;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Calls a node over gRPC on HTTP/2, with requests and answers as bytes. */
final class GrpcCaller implements AutoCloseable {
    /** The body is the last message, or empty. */
    record Answer(GrpcStatus status, String message, Buffer body) {}

    private final Vertx vertx = Vertx.vertx();
    private final GrpcClient client;
    private final Machine machine;

    /** In plaintext, and taking no message over 4 MiB, as gRPC's own clients do. */
    GrpcCaller(Machine machine) {
        this(machine, new HttpClientOptions().setHttp2ClearTextUpgrade(false));
    }

    GrpcCaller(Machine machine, HttpClientOptions transport) {
        this.client = GrpcClient.client(vertx, new GrpcClientOptions().setMaxMessageSize(4 << 20), transport);
        this.machine = machine;
    }

    /** {@code method} is as in {@code berth.v1.Berth/Submit}. */
    Future<Answer> begin(String method, byte[] request, Map<String, String> headers) {
        return begin(method, request, headers, message -> {});
    }

    /** Hands over each message as it comes. */
    Future<Answer> begin(String method, byte[] request, Map<String, String> headers, Consumer<Buffer> reader) {
        SocketAddress node = SocketAddress.inetSocketAddress(
                machine.endpoint().grpcPort(), machine.endpoint().host());
        Promise<Answer> answer = Promise.promise();
        // Off the event loop, a message could arrive before its handler is set.
        vertx.runOnContext(ready -> client.request(node)
                .compose(call -> {
                    call.fullMethodName(method).headers().addAll(headers);
                    call.end(Buffer.buffer(request));
                    return call.response();
                })
                .compose(response -> read(response, reader))
                .onComplete(answer));
        return answer.future();
    }

    Answer call(String method, byte[] request, Map<String, String> headers) throws TimeoutException {
        return begin(method, request, headers).await(1, TimeUnit.MINUTES);
    }

    @Override
    public void close() {
        vertx.close().await();
    }

    private static Future<Answer> read(GrpcClientResponse<Buffer, Buffer> response, Consumer<Buffer> reader) {
        AtomicReference<Buffer> last = new AtomicReference<>(Buffer.buffer());
        return response.handler(reader.andThen(last::set)::accept)
                .end()
                .otherwiseEmpty()
                .map(ended -> new Answer(response.status(), response.statusMessage(), last.get()));
    }
}
