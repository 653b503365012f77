package io.berth.verticles.bridge;

import com.google.protobuf.Empty;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Pilots;
import io.berth.api.bus.PilotDismissal;
import io.berth.api.bus.PilotRoute;
import io.berth.api.bus.ToPilot;
import io.berth.api.bus.WorkerOrders;
import io.berth.cluster.Location;
import io.berth.cluster.NodeKeys;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.config.Home;
import io.berth.config.Settings;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.Connections;
import io.berth.service.transport.Link;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.grpc.common.GrpcMessageDecoder;
import io.vertx.grpc.common.GrpcMessageEncoder;
import io.vertx.grpc.common.ServiceMethod;
import io.vertx.grpc.common.ServiceName;
import io.vertx.grpc.common.WireFormat;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import io.vertx.grpc.server.GrpcServerRequest;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Puts the pilots of this node's pools on the bus. They have a port of their own, which always speaks TLS and offers
 * nothing but their stream, so that how the API is secured makes no difference to them.
 */
public final class BridgeVerticle extends VerticleBase {
    private static final long KNOCK_MS = 30_000;

    /** What a connection may send before it is admitted, and what all such connections may send together. */
    private static final int STRANGER_BYTES = 256 << 10;

    private static final int STRANGERS_BYTES = 32 << 20;

    private final Bus bus;
    private final NodeKeys keys;
    private final Home home;
    private final Settings settings;
    private final Location location;
    private final OptionalInt askedPort;
    private final Map<String, PilotSession> sessionsByName = new HashMap<>();
    private final Map<HttpConnection, Runnable> admissionByStranger = new HashMap<>();
    private final ByteBudget strangers = new ByteBudget(STRANGERS_BYTES);
    private volatile int port;

    /** With no port, it only serves the logs of the pilots that there once were. */
    public BridgeVerticle(
            Bus bus, Home home, Settings settings, NodeKeys keys, Location location, OptionalInt askedPort) {
        this.bus = bus;
        this.home = home;
        this.settings = settings;
        this.keys = keys;
        this.location = location;
        this.askedPort = askedPort;
    }

    /** The one that it listens on, once it has started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        LogMirror mirror = new LogMirror(vertx, LogCopies.in(home, settings));
        mirror.expireAfter(settings.keepLogs(), Clock.systemUTC());
        Future<Void> logs = bus.serve(Addresses.PILOT_LOGS, mirror::read);
        if (askedPort.isEmpty()) {
            return logs;
        }
        return logs.compose(serving -> listen(mirror))
                .compose(listening -> Future.all(
                        bus.serve(PoolAddresses.ROUTE, nothing -> Future.succeededFuture(route())),
                        bus.serve(PoolAddresses.DISMISS, this::dismiss),
                        bus.listen(Addresses.PILOT_ORDERS, this::onOrders),
                        bus.listen(
                                Addresses.LEADER_CHANGED,
                                nothing ->
                                        List.copyOf(sessionsByName.values()).forEach(PilotSession::onLeaderChanged))));
    }

    @Override
    public Future<?> stop() {
        List.copyOf(sessionsByName.values()).forEach(PilotSession::drop);
        return Future.succeededFuture();
    }

    private Future<?> listen(LogMirror mirror) {
        GrpcServer grpc = GrpcServer.server(
                vertx,
                new GrpcServerOptions().setMaxMessageSize(Pilots.MESSAGE_BYTES).removeEnabledFormat(WireFormat.JSON));
        grpc.callHandler(
                ServiceMethod.server(
                        ServiceName.create(Pilots.SERVICE),
                        Pilots.METHOD,
                        GrpcMessageEncoder.<ToPilot>encoder(),
                        GrpcMessageDecoder.IDENTITY),
                request -> onStream(request, mirror));
        HttpServerOptions options = new HttpServerOptions()
                .setSsl(true)
                .setUseAlpn(true)
                .setAlpnVersions(List.of(HttpVersion.HTTP_2))
                .setEnabledSecureTransportProtocols(Set.of("TLSv1.3"))
                .setKeyCertOptions(keys.keyCertOptions())
                .setReadIdleTimeout(Pilots.SILENCE_SECONDS)
                .setHttp2ConnectionWindowSize(Pilots.MESSAGE_BYTES)
                .setInitialSettings(
                        new Http2Settings().setMaxConcurrentStreams(1).setInitialWindowSize(Pilots.MESSAGE_BYTES));
        Connections connections = new Connections(vertx);
        return vertx.createHttpServer(options)
                .connectionHandler(connection -> {
                    connections.onOpened(connection);
                    watchStranger(connection);
                })
                .requestHandler(grpc)
                .listen(askedPort.getAsInt(), location.bind())
                .onSuccess(server -> port = server.actualPort());
    }

    /** Until it is admitted, a connection has little time and little room. */
    private void watchStranger(HttpConnection connection) {
        Link link = new Link(connection);
        long timer = vertx.setTimer(KNOCK_MS, fired -> link.drop());
        ByteBudget.Share share = strangers.share(link::drop);
        AtomicLong received = new AtomicLong();
        Runnable forget = () -> {
            admissionByStranger.remove(connection);
            vertx.cancelTimer(timer);
            share.release();
        };
        admissionByStranger.put(connection, forget);
        link.onClosed(forget);
        link.onRead(bytes -> {
            if (!admissionByStranger.containsKey(connection)) {
                return;
            }
            if (received.addAndGet(bytes) > STRANGER_BYTES) {
                link.drop();
            } else {
                share.add(bytes);
            }
        });
    }

    private void onStream(GrpcServerRequest<Buffer, ToPilot> request, LogMirror mirror) {
        Runnable admission = admissionByStranger.get(request.connection());
        if (admission == null) {
            new Link(request.connection()).drop();
            return;
        }
        PilotSession session = new PilotSession(vertx, bus, mirror, request);
        session.admitted().onSuccess(pass -> {
            admission.run();
            PilotSession earlier = sessionsByName.put(pass.getName(), session);
            if (earlier != null) {
                earlier.drop();
            }
            session.closed().onComplete(closed -> sessionsByName.remove(pass.getName(), session));
        });
    }

    private PilotRoute route() {
        return PilotRoute.newBuilder()
                .setHost(location.advertised())
                .setPort(port)
                .setAuthorityPem(keys.authorityPem())
                .build();
    }

    private Future<Empty> dismiss(PilotDismissal dismissal) {
        PilotSession session = sessionsByName.get(dismissal.getName());
        if (session != null) {
            session.end(new BerthException(ErrorCode.FORBIDDEN, "its pool has dismissed it."));
        }
        return Future.succeededFuture(Addresses.NOTHING);
    }

    /** Orders for a pilot that is away are dropped. It registers when it is back, and they are given again. */
    private void onOrders(WorkerOrders orders) {
        PilotSession session = sessionsByName.get(Pilots.nameIn(orders.getNodeId()));
        if (session != null) {
            session.onOrders(orders);
        }
    }
}
