package io.berth.product;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import io.vertx.grpc.common.GrpcStatus;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls a node over gRPC on HTTP/2, with requests and answers as bytes. */
final class GrpcCaller implements AutoCloseable {
    /** The body is the last message, or empty. */
    record Answer(GrpcStatus status, String message, Buffer body) {}

    private final Vertx vertx = Vertx.vertx();
    private final GrpcClient client = GrpcClient.client(vertx);
    private final Machine machine;

    GrpcCaller(Machine machine) {
        this.machine = machine;
    }

    /** {@code method} is as in {@code berth.v1.Berth/Submit}. */
    Future<Answer> begin(String method, byte[] request, Map<String, String> headers) {
        return client.request(SocketAddress.inetSocketAddress(
                        machine.endpoint().grpcPort(), machine.endpoint().host()))
                .compose(call -> {
                    call.fullMethodName(method).headers().addAll(headers);
                    call.end(Buffer.buffer(request));
                    return call.response()
                            .compose(response -> response.last()
                                    .otherwise(Buffer.buffer())
                                    .map(last -> new Answer(response.status(), response.statusMessage(), last)));
                });
    }

    Answer call(String method, byte[] request, Map<String, String> headers) throws TimeoutException {
        return begin(method, request, headers).await(1, TimeUnit.MINUTES);
    }

    @Override
    public void close() {
        vertx.close().await();
    }
}
