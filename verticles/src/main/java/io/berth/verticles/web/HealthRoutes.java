package io.berth.verticles.web;

import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;

/** Whether the process lives, and whether it can take jobs. Neither needs a token. */
public final class HealthRoutes {
    private static final int SERVICE_UNAVAILABLE = 503;

    private final Bus bus;

    public HealthRoutes(Bus bus) {
        this.bus = bus;
    }

    void route(Router router) {
        router.get("/health").handler(request -> request.json(JsonObject.of("status", "ok")));
        router.get("/ready").handler(this::ready);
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
