package io.berth.verticles.web;

import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.InetSocketAddress;

/** Serves HTTP: whether the process lives, and whether it can take jobs. Neither needs a token. */
public final class WebVerticle extends VerticleBase {
    private static final int IDLE_SECONDS = 60;
    private static final int SERVICE_UNAVAILABLE = 503;

    private final Bus bus;
    private final InetSocketAddress address;
    private volatile int port;

    public WebVerticle(Bus bus, InetSocketAddress address) {
        this.bus = bus;
        this.address = address;
    }

    /** The one that it listens on, once it has started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        Router router = Router.router(vertx);
        router.get("/health").handler(request -> request.json(JsonObject.of("status", "ok")));
        router.get("/ready").handler(this::ready);
        return vertx.createHttpServer(new HttpServerOptions().setIdleTimeout(IDLE_SECONDS))
                .requestHandler(router)
                .listen(address.getPort(), address.getHostString())
                .onSuccess(server -> port = server.actualPort());
    }

    private void ready(RoutingContext request) {
        bus.request(Addresses.STATUS, Addresses.NOTHING)
                .onSuccess(status -> request.json(JsonObject.of(
                        "status", "ready",
                        "members", status.getMembers(),
                        "queue_depth", status.getQueueDepth(),
                        "draining", status.getDraining())))
                .onFailure(failure -> {
                    request.response().setStatusCode(SERVICE_UNAVAILABLE);
                    request.json(JsonObject.of(
                            "status",
                            "not_ready",
                            "reason",
                            Bus.refusal(failure).sentence()));
                });
    }
}
