package io.berth.verticles.grpc;

import com.google.protobuf.Message;
import io.berth.api.Limits;
import io.berth.cluster.bus.Bus;
import io.berth.config.Membership;
import io.berth.service.Authenticator;
import io.berth.service.BerthService;
import io.berth.service.LocalCredentials;
import io.berth.service.Method;
import io.berth.service.NodeControl;
import io.berth.store.LiveView;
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
import java.util.Optional;

/** Serves the API over gRPC and gRPC-Web. Where its port speaks TLS, a second one on loopback spares local callers that. */
public final class GrpcVerticle extends VerticleBase {
    private static final ServiceName SERVICE = ServiceName.create("berth.v1", "Berth");

    private final Bus bus;
    private final LiveView live;
    private final NodeControl node;
    private final String nodeId;
    private final InetSocketAddress address;
    private final Entrance entrance;
    private final LocalCredentials localCredentials = new LocalCredentials(System::nanoTime);
    private Optional<PeerListener> peers = Optional.empty();
    private volatile int port;
    private volatile int loopbackPort;

    public GrpcVerticle(
            Bus bus, LiveView live, NodeControl node, String nodeId, Entrance entrance, InetSocketAddress address) {
        this.bus = bus;
        this.live = live;
        this.node = node;
        this.nodeId = nodeId;
        this.address = address;
        this.entrance = entrance;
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
        return BerthService.open(vertx, bus, live, node, nodeId, entrance.authority())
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
        return entrance.identifiesPeers() ? PeerListener.open(entrance.home(), localCredentials) : Optional.empty();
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

    private GrpcServer server(BerthService service) {
        Calls calls = new Calls(new Authenticator(vertx, bus, entrance.owner(), localCredentials));
        GrpcServer grpc = GrpcServer.server(vertx, new GrpcServerOptions().setMaxMessageSize(Limits.REQUEST_BYTES));
        service.methods().forEach(method -> bind(grpc, calls, method));
        return grpc;
    }

    private static <Q extends Message, A extends Message> void bind(GrpcServer grpc, Calls calls, Method<Q, A> method) {
        // As bytes, since Vert.x answers a message that its own decoder cannot read by resetting the stream.
        ServiceMethod<Buffer, A> rpc = ServiceMethod.server(
                SERVICE, method.name(), GrpcMessageEncoder.<A>encoder(), GrpcMessageDecoder.IDENTITY);
        grpc.callHandler(rpc, request -> calls.serve(method, request));
    }
}
