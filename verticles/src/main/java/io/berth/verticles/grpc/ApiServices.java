package io.berth.verticles.grpc;

import io.berth.service.BerthService;
import io.berth.service.ServingNode;
import io.berth.service.calls.Service;
import io.berth.service.tasch.TaschService;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.List;

/** The services that the gRPC port offers. */
final class ApiServices {
    private ApiServices() {}

    static Future<List<Service>> open(Vertx vertx, ServingNode node) {
        return BerthService.open(vertx, node).map(berth -> List.of(berth, TaschService.over(berth, Clock.systemUTC())));
    }
}
