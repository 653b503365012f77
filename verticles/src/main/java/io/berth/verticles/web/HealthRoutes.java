package io.berth.verticles.web;

import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Events;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;

/** Whether the process lives, whether it can take jobs, and its metrics. None needs a token. */
public final class HealthRoutes {
    private static final int SERVICE_UNAVAILABLE = 503;
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final Bus bus;

    public HealthRoutes(Bus bus) {
        this.bus = bus;
    }

    void route(Router router) {
        router.get("/health").handler(request -> request.json(JsonObject.of("status", "ok")));
        router.get("/ready").handler(this::ready);
        router.get("/metrics").handler(this::metrics);
    }

    private void ready(RoutingContext request) {
        bus.request(Events.READINESS, Addresses.NOTHING)
                .onSuccess(status -> request.json(JsonObject.of(
                        "status", "ready",
                        "members", status.getMembers(),
                        "queue_depth", status.getQueueDepth(),
                        "draining", status.getDraining())))
                .onFailure(failure -> refuse(request, failure));
    }

    private void metrics(RoutingContext request) {
        bus.request(Events.SCRAPE, Addresses.NOTHING)
                .onSuccess(text -> request.response()
                        .putHeader(HttpHeaders.CONTENT_TYPE, PROMETHEUS_TEXT)
                        .end(Buffer.buffer(text.getValue().toByteArray())))
                .onFailure(failure -> refuse(request, failure));
    }

    private static void refuse(RoutingContext request, Throwable failure) {
        request.response().setStatusCode(SERVICE_UNAVAILABLE);
        request.json(JsonObject.of(
                "status", "not_ready", "reason", Bus.refusal(failure).sentence()));
    }
}
