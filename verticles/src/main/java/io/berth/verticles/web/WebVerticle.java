package io.berth.verticles.web;

import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import java.net.InetSocketAddress;

public final class WebVerticle extends VerticleBase {
    private final HealthRoutes health;
    private final InetSocketAddress address;
    private volatile int port;

    public WebVerticle(HealthRoutes health, InetSocketAddress address) {
        this.health = health;
        this.address = address;
    }

    /** The one that it listens on, once it has started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        Router router = Router.router(vertx);
        health.route(router);
        Dashboard.route(router);
        return vertx.createHttpServer(new HttpServerOptions().setIdleTimeout(60))
                .requestHandler(router)
                .listen(address.getPort(), address.getHostString())
                .onSuccess(server -> port = server.actualPort());
    }
}
