package io.berth.verticles.grpc;

import com.google.protobuf.Message;
import io.berth.api.Limits;
import io.berth.cluster.bus.Bus;
import io.berth.service.Authenticator;
import io.berth.service.BerthService;
import io.berth.service.Method;
import io.berth.service.NodeControl;
import io.berth.store.LiveView;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.grpc.common.GrpcMessageDecoder;
import io.vertx.grpc.common.GrpcMessageEncoder;
import io.vertx.grpc.common.ServiceMethod;
import io.vertx.grpc.common.ServiceName;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import java.net.InetSocketAddress;

/** Serves the API over gRPC and gRPC-Web. */
public final class GrpcVerticle extends VerticleBase {
    private static final ServiceName SERVICE = ServiceName.create("berth.v1", "Berth");

    private final Bus bus;
    private final LiveView live;
    private final NodeControl node;
    private final String nodeId;
    private final InetSocketAddress address;
    private final Calls calls;
    private volatile int port;

    public GrpcVerticle(
            Bus bus,
            LiveView live,
            NodeControl node,
            String nodeId,
            Authenticator authenticator,
            InetSocketAddress address) {
        this.bus = bus;
        this.live = live;
        this.node = node;
        this.nodeId = nodeId;
        this.address = address;
        this.calls = new Calls(authenticator);
    }

    /** The one that it listens on, once it has started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        return BerthService.open(vertx, bus, live, node, nodeId)
                .compose(this::listen)
                .onSuccess(server -> port = server.actualPort());
    }

    private Future<HttpServer> listen(BerthService service) {
        GrpcServer grpc = GrpcServer.server(vertx, new GrpcServerOptions().setMaxMessageSize(Limits.REQUEST_BYTES));
        service.methods().forEach(method -> bind(grpc, method));
        return vertx.createHttpServer().requestHandler(grpc).listen(address.getPort(), address.getHostString());
    }

    private <Q extends Message, A extends Message> void bind(GrpcServer grpc, Method<Q, A> method) {
        // As bytes, since Vert.x answers a message that its own decoder cannot read by resetting the stream.
        ServiceMethod<Buffer, A> rpc = ServiceMethod.server(
                SERVICE, method.name(), GrpcMessageEncoder.<A>encoder(), GrpcMessageDecoder.IDENTITY);
        grpc.callHandler(rpc, request -> calls.serve(method, request));
    }
}
