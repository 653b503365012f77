package io.berth.verticles.web;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Timeouts;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.Link;
import io.berth.service.transport.OpenCalls;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;

/** Reads and answers plain HTTP requests within the port's budget. It belongs to the web verticle's event loop. */
final class Exchanges {
    private final ByteBudget budget;

    Exchanges(ByteBudget budget) {
        this.budget = budget;
    }

    /** An empty body is an empty object. The request may have been paused. */
    Future<JsonElement> readJson(RoutingContext context) {
        HttpServerRequest request = context.request();
        Promise<Buffer> whole = Promise.promise();
        Buffer body = Buffer.buffer();
        ByteBudget.Share share = budget.share(new Link(request.connection())::drop);
        request.handler(chunk -> {
                    if (body.length() + chunk.length() > Limits.JSON_BYTES) {
                        whole.tryFail(ProtoJson.tooLarge());
                    } else if (!whole.future().isComplete()) {
                        share.add(chunk.length());
                        body.appendBuffer(chunk);
                    }
                })
                .exceptionHandler(broken -> whole.tryFail(incomplete()))
                .endHandler(end -> whole.tryComplete(body))
                .resume();
        return Timeouts.within(
                        context.vertx(),
                        Duration.ofSeconds(Limits.REQUEST_SECONDS),
                        whole.future(),
                        Exchanges::incomplete)
                .andThen(done -> {
                    // What else comes is thrown away.
                    request.handler(null);
                    share.release();
                })
                .map(bytes -> bytes.length() == 0 ? new JsonObject() : ProtoJson.read(bytes));
    }

    Future<Void> answer(HttpServerRequest request, String json) {
        HttpServerResponse response = request.response();
        return budget.during(
                        json.length(),
                        new Link(request.connection())::drop,
                        () -> response.putHeader(HttpHeaders.CONTENT_TYPE, "application/json; charset=utf-8")
                                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                                .putHeader("x-content-type-options", "nosniff")
                                .end(json + "\n"))
                .recover(failure -> OpenCalls.clientHasGone());
    }

    void refuse(HttpServerRequest request, Throwable failure) {
        BerthException refusal = Bus.refusal(failure);
        refuse(request, statusOf(refusal.code()), refusal);
    }

    void refuse(HttpServerRequest request, HttpResponseStatus status, BerthException refusal) {
        if (request.response().headWritten() || request.response().closed()) {
            return;
        }
        JsonObject error = new JsonObject();
        error.addProperty("code", refusal.code().name());
        error.addProperty("message", refusal.sentence());
        request.response().setStatusCode(status.code());
        if (refusal.code() == ErrorCode.UNAUTHENTICATED) {
            request.response().putHeader("www-authenticate", "Bearer");
        }
        if (!request.isEnded()) {
            request.resume();
        }
        answer(request, "{\"error\":" + error + "}");
    }

    private static BerthException incomplete() {
        return new BerthException(
                ErrorCode.BAD_REQUEST, "the request did not arrive whole within " + Limits.REQUEST_SECONDS + " s.");
    }

    private static HttpResponseStatus statusOf(ErrorCode code) {
        return switch (code) {
            case BAD_REQUEST, BAD_REQUIREMENT -> HttpResponseStatus.BAD_REQUEST;
            case UNAUTHENTICATED -> HttpResponseStatus.UNAUTHORIZED;
            case FORBIDDEN -> HttpResponseStatus.FORBIDDEN;
            case NOT_FOUND -> HttpResponseStatus.NOT_FOUND;
            case KEY_REUSED, NAME_TAKEN, WRONG_STATE -> HttpResponseStatus.CONFLICT;
            case TOO_LARGE -> HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE;
            case QUEUE_FULL -> HttpResponseStatus.TOO_MANY_REQUESTS;
            case INTERNAL -> HttpResponseStatus.INTERNAL_SERVER_ERROR;
            case DRAINING, UNAVAILABLE -> HttpResponseStatus.SERVICE_UNAVAILABLE;
            case DISK_FULL -> HttpResponseStatus.INSUFFICIENT_STORAGE;
        };
    }
}
