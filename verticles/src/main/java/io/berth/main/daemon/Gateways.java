package io.berth.main.daemon;

import io.berth.service.ServingNode;
import io.berth.verticles.grpc.GrpcVerticle;
import io.berth.verticles.web.HealthRoutes;
import io.berth.verticles.web.WebVerticle;
import io.vertx.core.Deployable;
import java.net.InetSocketAddress;
import java.util.function.Consumer;

/** The verticles through which clients reach a node, and the ports that they got. */
record Gateways(int grpcPort, int loopbackPort, int httpPort) {
    /** {@code deploy} returns once the verticle has started. */
    static Gateways open(
            ServingNode node, HealthRoutes health, String host, ListenPorts ports, Consumer<Deployable> deploy) {
        WebVerticle web = new WebVerticle(node, health, InetSocketAddress.createUnresolved(host, ports.http()));
        deploy.accept(web);
        GrpcVerticle grpc = new GrpcVerticle(node, InetSocketAddress.createUnresolved(host, ports.grpc()));
        deploy.accept(grpc);
        return new Gateways(grpc.port(), grpc.loopbackPort(), web.port());
    }
}
