package io.berth.verticles.web;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.cluster.bus.Bus;
import io.berth.service.access.Authenticator;
import io.berth.service.calls.Caller;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.Link;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.function.Function;

/** The API's two ways in on this port: a POST for each unary call, and the WebSocket. Both begin with the credential. */
final class ApiRoutes {
    private final Vertx vertx;
    private final JsonApi api;
    private final Authenticator authenticator;
    private final Credentials credentials;
    private final Exchanges exchanges;
    private final ByteBudget budget;

    ApiRoutes(Vertx vertx, JsonApi api, Authenticator authenticator, Credentials credentials, ByteBudget budget) {
        this.vertx = vertx;
        this.api = api;
        this.authenticator = authenticator;
        this.credentials = credentials;
        this.exchanges = new Exchanges(budget);
        this.budget = budget;
    }

    void route(Router router) {
        router.post("/api/v1/:method").handler(context -> admit(context.request(), caller -> post(caller, context)));
        router.get("/ws").handler(context -> upgrade(context.request()));
    }

    private Future<Void> admit(HttpServerRequest request, Function<Caller, Future<Void>> call) {
        // Not a byte of the body is held for a caller who is still unknown.
        request.pause();
        return authenticator
                .admit(credentials.of(request), request.remoteAddress().hostAddress(), call)
                .onFailure(failure -> exchanges.refuse(request, failure));
    }

    private Future<Void> post(Caller caller, RoutingContext context) {
        String name = context.pathParam("method");
        return Future.succeededFuture(name)
                .map(api::find)
                .compose(method -> exchanges.readJson(context).compose(params -> {
                    JsonApi.Call call = api.prepare(method, params);
                    if (call.streams()) {
                        throw new BerthException(
                                ErrorCode.BAD_REQUEST,
                                name + " is a stream. Call it over the WebSocket at /ws, or over gRPC.");
                    }
                    return call.run().apply(caller, json -> exchanges.answer(context.request(), json));
                }));
    }

    private void upgrade(HttpServerRequest request) {
        Link link = new Link(request.connection());
        Promise<RpcSocket> opened = Promise.promise();
        admit(
                        request,
                        caller -> handshake(request).compose(socket -> {
                            RpcSocket rpc = new RpcSocket(vertx, socket, link, budget);
                            opened.complete(rpc);
                            return rpc.serve(new JsonRpc(api, caller, rpc));
                        }))
                .onFailure(failure -> opened.future().onSuccess(rpc -> rpc.close(Bus.refusal(failure))));
    }

    private static Future<ServerWebSocket> handshake(HttpServerRequest request) {
        BerthException refusal = new BerthException(
                ErrorCode.BAD_REQUEST, "/ws takes a WebSocket's handshake. For a single call, POST to /api/v1/METHOD.");
        return request.canUpgradeToWebSocket()
                ? request.toWebSocket().recover(failure -> Future.failedFuture(refusal))
                : Future.failedFuture(refusal);
    }
}
