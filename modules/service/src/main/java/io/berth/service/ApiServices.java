package io.berth.service;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;

/** The services that the gRPC port offers. */
public final class ApiServices {
    private ApiServices() {}

    public static Future<List<Service>> open(Vertx vertx, ServingNode node) {
        return BerthService.open(vertx, node).map(berth -> List.of(berth));
    }
}
