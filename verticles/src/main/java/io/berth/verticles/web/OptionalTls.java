package io.berth.verticles.web;

import io.berth.service.transport.Link;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.vertx.core.Vertx;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerOptions;

/**
 * Lets one port speak both HTTP and HTTPS, by each connection's first bytes: probes and Prometheus need no certificate,
 * and credentials still need not cross the network in the clear.
 */
final class OptionalTls {
    private final SslContext context;

    /** With the certificates that gRPC has. It blocks. */
    OptionalTls(Vertx vertx, HttpServerOptions grpc) throws Exception {
        SslContextBuilder builder = SslContextBuilder.forServer(
                        grpc.getKeyCertOptions().getKeyManagerFactory(vertx))
                .sslProvider(SslProvider.JDK)
                .protocols(grpc.getEnabledSecureTransportProtocols());
        if (grpc.getClientAuth() == ClientAuth.REQUIRED) {
            builder.trustManager(grpc.getTrustOptions().getTrustManagerFactory(vertx))
                    .clientAuth(io.netty.handler.ssl.ClientAuth.REQUIRE);
        }
        this.context = builder.build();
    }

    void offer(HttpConnection connection) {
        new Link(connection).addFirst(new OptionalSslHandler(context));
    }
}
