package io.berth.verticles.web;

import com.google.common.base.Ticker;
import com.google.common.net.InetAddresses;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.bus.SignInWish;
import io.berth.api.v1.SignInCode;
import io.berth.cluster.bus.Reads;
import io.berth.config.Membership;
import io.berth.service.BerthService;
import io.berth.service.ServingNode;
import io.berth.service.access.Authenticator;
import io.berth.service.calls.Service;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.Connections;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves all HTTP: health and metrics, the API as JSON, and the dashboard. Any other path is refused. */
public final class WebVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(WebVerticle.class);

    private static final String MALFORMED = "the request's path, query or Host is malformed.";

    private final ServingNode node;
    private final HealthRoutes health;
    private final InetSocketAddress address;
    private final Credentials credentials;
    private final SignInCodes codes = new SignInCodes(Ticker.systemTicker());
    private final ByteBudget budget = new ByteBudget(Limits.BUFFERED_BYTES);
    private final Exchanges exchanges = new Exchanges(budget);
    private volatile int port;

    public WebVerticle(ServingNode node, HealthRoutes health, InetSocketAddress address) {
        this.node = node;
        this.health = health;
        this.address = address;
        this.credentials = new Credentials(node);
    }

    /** The one that it listens on, once it has started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        Future<Service> service = BerthService.open(vertx, node);
        Future<Optional<OptionalTls>> tls = vertx.executeBlocking(this::loadTls);
        return Future.all(service, tls, node.bus().serve(Reads.SIGN_IN_CODE, this::signInCode))
                .compose(ready -> listen(service.result(), tls.result()))
                .onSuccess(server -> port = server.actualPort());
    }

    private Optional<OptionalTls> loadTls() throws Exception {
        Optional<HttpServerOptions> grpc = node.entrance().tls();
        return grpc.isEmpty() ? Optional.empty() : Optional.of(new OptionalTls(vertx, grpc.get()));
    }

    private Future<HttpServer> listen(Service service, Optional<OptionalTls> tls) {
        Connections connections = new Connections(vertx);
        HttpServerOptions options = new HttpServerOptions()
                .setIdleTimeout(Connections.IDLE_SECONDS)
                // Without it a connection is announced before its first byte, as OptionalTls needs.
                .setHttp2ClearTextEnabled(false)
                .setHandle100ContinueAutomatically(true)
                .setMaxWebSocketFrameSize(Limits.JSON_BYTES)
                // A compressor for each socket would cost more memory than all else that a watcher does.
                .setPerMessageWebSocketCompressionSupported(false)
                .setPerFrameWebSocketCompressionSupported(false);
        return vertx.createHttpServer(options)
                .connectionHandler(connection -> {
                    connections.onOpened(connection);
                    tls.ifPresent(own -> own.offer(connection));
                })
                .exceptionHandler(failure -> LOG.debug("A client's connection failed", failure))
                .requestHandler(router(service, connections))
                .listen(address.getPort(), address.getHostString());
    }

    private Router router(Service service, Connections connections) {
        Router router = Router.router(vertx);
        router.route().handler(context -> {
            connections.requireAdmitted(context.request().connection());
            if (!answersToAnyName(checkedPath(context))) {
                node.entrance().browsers().check(context.request());
            }
            context.next();
        });
        Authenticator authenticator = new Authenticator(vertx, node.bus(), node.entrance());
        health.route(router);
        new ApiRoutes(vertx, new JsonApi(service), authenticator, credentials, budget).route(router);
        new SessionRoutes(node, authenticator, credentials, codes, exchanges).route(router);
        Dashboard.route(router);
        refuse(
                router,
                HttpResponseStatus.NOT_FOUND,
                ErrorCode.NOT_FOUND,
                "there is nothing at that path. The API is at /ws and /api/v1/METHOD.");
        refuse(
                router,
                HttpResponseStatus.METHOD_NOT_ALLOWED,
                ErrorCode.BAD_REQUEST,
                "that path does not take this HTTP method. The API's methods take POST.");
        refuse(router, HttpResponseStatus.BAD_REQUEST, ErrorCode.BAD_REQUEST, MALFORMED);
        router.errorHandler(
                HttpResponseStatus.INTERNAL_SERVER_ERROR.code(),
                context -> exchanges.refuse(context.request(), context.failure()));
        return router;
    }

    /** The query is decoded here too, so that no handler stumbles over it and logs the session key that it may hold. */
    private static String checkedPath(RoutingContext context) {
        try {
            context.request().params();
            return context.normalizedPath();
        } catch (IllegalArgumentException malformed) {
            throw new BerthException(ErrorCode.BAD_REQUEST, MALFORMED);
        }
    }

    /** Probes come by any name. So does Prometheus, where anyone who can reach the port may read the metrics anyway. */
    private boolean answersToAnyName(String path) {
        return path.equals("/health")
                || path.equals("/ready")
                || (path.equals("/metrics") && !Membership.isLoopback(address.getHostString()));
    }

    private void refuse(Router router, HttpResponseStatus status, ErrorCode code, String sentence) {
        router.errorHandler(
                status.code(),
                context -> exchanges.refuse(context.request(), status, new BerthException(code, sentence)));
    }

    private Future<SignInCode> signInCode(SignInWish wish) {
        boolean local = InetAddresses.forString(wish.getAddress()).isLoopbackAddress();
        boolean everywhere = InetAddresses.forString(address.getHostString()).isAnyLocalAddress();
        return Future.succeededFuture(SignInCode.newBuilder()
                .setCode(codes.issue(wish.getClaim()))
                .setValidSeconds((int) SignInCodes.LIFE.toSeconds())
                // A local caller may have come by a loopback port that only gRPC has.
                .setHost(local && !everywhere ? address.getHostString() : "")
                .setPort(port)
                .setHttps(credentials.needsTls() && !local)
                .build());
    }
}
