package io.berth.main.backup;

import io.berth.api.v1.WatchEvent;
import io.berth.api.v1.WatchRequest;
import io.berth.config.HostPort;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import io.vertx.grpc.common.GrpcMessageDecoder;
import io.vertx.grpc.common.GrpcMessageEncoder;
import io.vertx.grpc.common.ServiceMethod;
import io.vertx.grpc.common.ServiceName;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/** Asks how far the cluster has committed. The first cursor of a watch names the next batch, once the leader has proved that it leads. */
final class LeadersBatch {
    private static final ServiceMethod<WatchEvent, WatchRequest> WATCH = ServiceMethod.client(
            ServiceName.create("berth.v1.Berth"),
            "Watch",
            GrpcMessageEncoder.encoder(),
            GrpcMessageDecoder.decoder(WatchEvent.getDefaultInstance()));

    private static final WatchRequest FROM_NOW = WatchRequest.newBuilder()
            .setWithoutNodes(true)
            .setChangesOnly(true)
            .setIdsOnly(true)
            .build();

    private LeadersBatch() {}

    /** Empty if no leader answers in time. It blocks. */
    static OptionalLong ask(HostPort node, String token, Duration patience) {
        // Netty's resolver opens a UDP socket on every interface.
        System.setProperty("vertx.disableDnsResolver", "true");
        Vertx vertx = Vertx.vertx(new VertxOptions()
                .setEventLoopPoolSize(1)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
        Promise<String> cursor = Promise.promise();
        GrpcClient client = GrpcClient.client(vertx);
        client.request(SocketAddress.inetSocketAddress(node.port(), node.host()), WATCH)
                .compose(call -> {
                    call.headers().set("authorization", "Bearer " + token);
                    call.end(FROM_NOW);
                    return call.response();
                })
                .compose(events -> events.handler(event -> {
                            if (!event.getCursor().isEmpty()) {
                                cursor.tryComplete(event.getCursor());
                            }
                        })
                        .end())
                .onComplete(ended -> cursor.tryFail("the watch ended"));
        try {
            String first = cursor.future()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            return OptionalLong.of(Long.parseLong(first.substring(0, first.indexOf('-'))) - 1);
        } catch (CompletionException noLeader) {
            return OptionalLong.empty();
        } finally {
            client.close().eventually(vertx::close);
        }
    }
}
