package io.berth.verticles.grpc;

import com.google.protobuf.Message;
import io.berth.api.Limits;
import io.berth.config.Membership;
import io.berth.service.ServingNode;
import io.berth.service.access.Authenticator;
import io.berth.service.access.Entrance;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Method;
import io.berth.service.calls.Service;
import io.berth.service.transport.ByteBudget;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.grpc.common.GrpcMessageDecoder;
import io.vertx.grpc.common.GrpcMessageEncoder;
import io.vertx.grpc.common.ServiceMethod;
import io.vertx.grpc.common.ServiceName;
import io.vertx.grpc.common.WireFormat;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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

    private Future<?> listen(Doorway doorway) {
        Future<HttpServer> main = doorway.listen(
                        entrance.tls().orElseGet(HttpServerOptions::new), address.getHostString(), address.getPort())
                .onSuccess(server -> port = server.actualPort());
        return entrance.tls().isEmpty()
                ? main
                : main.compose(listening -> doorway.listen(new HttpServerOptions(), Membership.LOOPBACK, 0))
                        .onSuccess(server -> loopbackPort = server.actualPort());
    }

    private Doorway server(List<Service> services) {
        GrpcServer grpc = GrpcServer.server(
                vertx,
                new GrpcServerOptions().setMaxMessageSize(Limits.REQUEST_BYTES).removeEnabledFormat(WireFormat.JSON));
        ByteBudget budget = new ByteBudget(Limits.BUFFERED_BYTES);
        Calls calls = new Calls(
                vertx,
                new Authenticator(vertx, node.bus(), entrance)::admit,
                new Requests(Limits.REQUEST_BYTES),
                budget);
        services.forEach(service -> bind(grpc, calls, service));

        // With a count of its own, so that callers without a token cannot use up the others' calls.
        Service health = Health.of(vertx, node.bus(), services);
        bind(
                grpc,
                new Calls(
                        vertx,
                        (header, from, call) -> call.apply(Caller.nobody(from)),
                        new Requests(Health.REQUEST_BYTES),
                        budget),
                health);

        Reflection reflection = new Reflection(
                vertx, Stream.concat(services.stream(), Stream.of(health)).toList());
        Reflection.NAMES.forEach(name -> grpc.callHandler(
                GrpcVerticle.<ServerReflectionResponse>rpc(name, Reflection.METHOD),
                request -> reflection.serve(calls, request)));
        return new Doorway(vertx, grpc, entrance.browsers(), budget);
    }

    private static void bind(GrpcServer grpc, Calls calls, Service service) {
        service.methods()
                .forEach(method -> bind(grpc, calls, service.descriptor().getFullName(), method));
    }

    private static <Q extends Message, A extends Message> void bind(
            GrpcServer grpc, Calls calls, String service, Method<Q, A> method) {
        grpc.callHandler(GrpcVerticle.<A>rpc(service, method.name()), request -> calls.serve(method, request));
    }

    /** Requests come as bytes, since Vert.x answers a message that its own decoder cannot read by resetting the stream. */
    private static <A extends Message> ServiceMethod<Buffer, A> rpc(String service, String method) {
        return ServiceMethod.server(
                ServiceName.create(service), method, GrpcMessageEncoder.<A>encoder(), GrpcMessageDecoder.IDENTITY);
    }
}
