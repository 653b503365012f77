package io.berth.verticles.grpc;

import com.google.protobuf.Message;
import io.berth.api.Limits;
import io.berth.config.Membership;
import io.berth.service.Authenticator;
import io.berth.service.Entrance;
import io.berth.service.Method;
import io.berth.service.Service;
import io.berth.service.ServingNode;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.grpc.common.GrpcMessageDecoder;
import io.vertx.grpc.common.GrpcMessageEncoder;
import io.vertx.grpc.common.ServiceMethod;
import io.vertx.grpc.common.ServiceName;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/** Serves the API over gRPC and gRPC-Web. Where its port speaks TLS, a second one on loopback spares local callers that. */
public final class GrpcVerticle extends VerticleBase {
    private final ServingNode node;
    private final Entrance entrance;
    private final InetSocketAddress address;
    private Optional<PeerListener> peers = Optional.empty();
    private volatile int port;
    private volatile int loopbackPort;

    public GrpcVerticle(ServingNode node, InetSocketAddress address) {
        this.node = node;
        this.entrance = node.entrance();
        this.address = address;
    }

    /** The one that it listens on, once it has started. */
    public int port() {
        return port;
    }

    /** 0 unless {@link #port} speaks TLS. */
    public int loopbackPort() {
        return loopbackPort;
    }

    @Override
    public Future<?> start() {
        return ApiServices.open(vertx, node)
                .map(this::server)
                .compose(this::listen)
                .compose(listening -> vertx.executeBlocking(this::listenForPeers))
                .onSuccess(listener -> peers = listener);
    }

    @Override
    public Future<?> stop() throws IOException {
        if (peers.isPresent()) {
            peers.get().close();
        }
        return Future.succeededFuture();
    }

    private Optional<PeerListener> listenForPeers() {
        return entrance.identifiesPeers() ? PeerListener.open(entrance.home(), entrance.local()) : Optional.empty();
    }

    private Future<?> listen(GrpcServer grpc) {
        Future<HttpServer> main = vertx.createHttpServer(entrance.tls().orElseGet(HttpServerOptions::new))
                .requestHandler(grpc)
                .listen(address.getPort(), address.getHostString())
                .onSuccess(server -> port = server.actualPort());
        return entrance.tls().isEmpty()
                ? main
                : main.compose(listening ->
                                vertx.createHttpServer().requestHandler(grpc).listen(0, Membership.LOOPBACK))
                        .onSuccess(server -> loopbackPort = server.actualPort());
    }

    private GrpcServer server(List<Service> services) {
        Calls calls = new Calls(new Authenticator(vertx, node.bus(), entrance));
        GrpcServer grpc = GrpcServer.server(vertx, new GrpcServerOptions().setMaxMessageSize(Limits.REQUEST_BYTES));
        services.forEach(service -> service.methods().forEach(method -> bind(grpc, calls, service, method)));
        return grpc;
    }

    private static <Q extends Message, A extends Message> void bind(
            GrpcServer grpc, Calls calls, Service service, Method<Q, A> method) {
        // As bytes, since Vert.x answers a message that its own decoder cannot read by resetting the stream.
        ServiceMethod<Buffer, A> rpc = ServiceMethod.server(
                ServiceName.create(service.descriptor().getFullName()),
                method.name(),
                GrpcMessageEncoder.<A>encoder(),
                GrpcMessageDecoder.IDENTITY);
        grpc.callHandler(rpc, request -> calls.serve(method, request));
    }
}
