package io.berth.verticles.grpc;

import com.google.common.net.PercentEscaper;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.service.transport.BrowserGuard;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.Connections;
import io.berth.service.transport.Link;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.grpc.server.GrpcServer;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What every connection and request passes on its way to the gRPC server. It belongs to that verticle's event loop. */
final class Doorway implements Handler<HttpServerRequest> {
    private static final long PING_MS = 30_000;
    private static final long PONG_MS = 10_000;
    private static final int PING_BYTES = 8;
    private static final Set<String> ENCODINGS = Set.of("identity", "gzip");

    private final Vertx vertx;
    private final GrpcServer grpc;
    private final BrowserGuard browsers;
    private final ByteBudget budget;
    private final Connections connections;

    Doorway(Vertx vertx, GrpcServer grpc, BrowserGuard browsers, ByteBudget budget) {
        this.vertx = vertx;
        this.grpc = grpc;
        this.browsers = browsers;
        this.budget = budget;
        this.connections = new Connections(vertx);
    }

    Future<HttpServer> listen(HttpServerOptions options, String host, int port) {
        return vertx.createHttpServer(new HttpServerOptions(options)
                        .setIdleTimeout(Connections.IDLE_SECONDS)
                        .setInitialSettings(new Http2Settings().setMaxConcurrentStreams(Limits.CALLS_PER_CONNECTION)))
                .connectionHandler(this::onOpened)
                .requestHandler(this)
                .listen(port, host);
    }

    @Override
    public void handle(HttpServerRequest request) {
        try {
            connections.requireAdmitted(request.connection());
            // A browser names its page in every POST, and other clients may call the node what they like.
            if (request.headers().contains(HttpHeaders.ORIGIN)) {
                browsers.check(request);
            }
            requireKnownEncoding(request.getHeader("grpc-encoding"));
        } catch (BerthException refusal) {
            refuse(request, refusal);
            return;
        }
        grpc.handle(new Upload(vertx, request, budget));
    }

    private void onOpened(HttpConnection connection) {
        connections.onOpened(connection);
        if (connection.protocolVersion() == HttpVersion.HTTP_2) {
            Link link = new Link(connection);
            // One commit answers many calls, and their answers then share a system call.
            link.addFirst(new FlushConsolidationHandler(
                    FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES,
                    /* consolidateWhenNoReadInProgress= */ true));
            long timer = vertx.setPeriodic(
                    PING_MS,
                    fired -> connection
                            .ping(Buffer.buffer(new byte[PING_BYTES]))
                            .timeout(PONG_MS, TimeUnit.MILLISECONDS)
                            .onFailure(silence -> link.drop()));
            link.onClosed(() -> vertx.cancelTimer(timer));
        }
    }

    private static void requireKnownEncoding(@Nullable String encoding) {
        if (encoding != null && !ENCODINGS.contains(encoding)) {
            throw new BerthException(ErrorCode.BAD_REQUEST, "a request may be compressed only with gzip.");
        }
    }

    /** A status in the headers, with no body, reads the same in gRPC and gRPC-Web. */
    private static void refuse(HttpServerRequest request, BerthException refusal) {
        request.response()
                .putHeader(
                        HttpHeaders.CONTENT_TYPE,
                        request.version() == HttpVersion.HTTP_2 ? "application/grpc" : "application/grpc-web")
                .putHeader("grpc-status", Integer.toString(refusal.code().grpcStatus()))
                .putHeader("grpc-message", new PercentEscaper(" .,:'_-/", false).escape(refusal.getMessage()))
                .end();
    }
}
