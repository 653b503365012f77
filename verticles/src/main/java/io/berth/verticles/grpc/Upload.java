package io.berth.verticles.grpc;

import io.berth.api.Limits;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.Link;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.internal.http.HttpServerRequestInternal;
import io.vertx.core.internal.http.HttpServerRequestWrapper;
import io.vertx.grpc.common.GrpcError;
import java.util.concurrent.TimeUnit;

/**
 * A request whose body counts against the port's budget until it is whole. Vert.x would gather a message of the largest
 * size for any number of calls at once, refused ones included.
 */
final class Upload extends HttpServerRequestWrapper {
    private final Vertx vertx;
    private final ByteBudget.Share share;
    private long timer = -1;

    Upload(Vertx vertx, HttpServerRequest request, ByteBudget budget) {
        super((HttpServerRequestInternal) request);
        this.vertx = vertx;
        this.share = budget.share(this::abort);
    }

    @Override
    public HttpServerRequest handler(Handler<Buffer> deframer) {
        // Only now, since nobody reads a request that Vert.x refuses by itself. It is later than the call's own
        // refusal.
        timer = vertx.setTimer(TimeUnit.SECONDS.toMillis(Limits.REQUEST_SECONDS + 1), fired -> abort());
        return delegate.handler(chunk -> {
            if (!response().ended()) {
                share.add(chunk.length());
                try {
                    deframer.handle(chunk);
                } catch (UnsupportedOperationException | IllegalArgumentException unreadableFrame) {
                    abort();
                }
            }
        });
    }

    @Override
    public HttpServerRequest endHandler(Handler<Void> deframer) {
        return delegate.endHandler(end -> {
            settle();
            deframer.handle(null);
        });
    }

    private void abort() {
        settle();
        if (version() == HttpVersion.HTTP_2) {
            response().reset(GrpcError.CANCELLED.http2ResetCode);
        } else {
            new Link(connection()).drop();
        }
    }

    private void settle() {
        vertx.cancelTimer(timer);
        share.release();
    }
}
