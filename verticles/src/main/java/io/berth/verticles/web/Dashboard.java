package io.berth.verticles.web;

import io.vertx.ext.web.Router;

/** Serves the dashboard's page and assets, which hold no data and so need no credential. */
final class Dashboard {
    private Dashboard() {}

    static void route(Router router) {
        router.get("/").handler(request -> request.response().setStatusCode(404).end("This build has no dashboard.\n"));
    }
}
