package io.berth.verticles.grpc;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.cluster.bus.Bus;
import io.berth.service.Authenticator;
import io.berth.service.Method;
import io.berth.service.Sink;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.common.MessageSizeOverflowException;
import io.vertx.grpc.server.GrpcServerRequest;
import io.vertx.grpc.server.GrpcServerResponse;
import java.util.concurrent.TimeUnit;

/** Takes each gRPC call from its credential to its status. It belongs to the gRPC verticle's event loop. */
final class Calls {
    private static final int REQUEST_SECONDS = 30;

    private final Authenticator authenticator;
    private int open;

    Calls(Authenticator authenticator) {
        this.authenticator = authenticator;
    }

    <Q extends Message, A extends Message> void serve(Method<Q, A> method, GrpcServerRequest<Buffer, A> request) {
        GrpcServerResponse<Buffer, A> response = request.response();
        open++;
        Promise<Void> over = Promise.promise();
        Sink<A> answers = new Sink<>() {
            @Override
            public Future<Void> write(A answer) {
                return over.future().isComplete() ? clientHasGone() : Calls.write(response, answer);
            }

            @Override
            public Future<Void> skip() {
                return over.future().isComplete() || response.isCancelled()
                        ? clientHasGone()
                        : Future.succeededFuture();
            }
        };
        Future.succeededFuture()
                .compose(ready -> {
                    requireRoom();
                    // Before the token is looked up, or the message could come and go meanwhile.
                    Future<Buffer> received = receive(request);
                    return authenticator.admit(
                            request.headers().get("authorization"),
                            request.connection().remoteAddress().hostAddress(),
                            caller -> received.compose(
                                    message -> method.call(caller, parse(method.prototype(), message), answers)));
                })
                .onComplete(done -> {
                    open--;
                    over.complete();
                })
                .onSuccess(done -> response.end())
                .onFailure(failure -> refuse(response, Bus.refusal(failure)));
    }

    private void requireRoom() {
        if (open > Limits.OPEN_CALLS) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "the node is serving its limit of " + Limits.OPEN_CALLS + " calls. Try again in a moment.");
        }
    }

    private static <Q> Future<Q> receive(GrpcServerRequest<Q, ?> request) {
        Promise<Q> received = Promise.promise();
        request.invalidMessageHandler(invalid -> received.tryFail(
                invalid instanceof MessageSizeOverflowException
                        ? new BerthException(
                                ErrorCode.TOO_LARGE,
                                "the request is over the limit of " + Limits.REQUEST_BYTES
                                        + " bytes. Put the data in a file.")
                        : malformed()));
        request.handler(received::tryComplete)
                .exceptionHandler(failure -> {
                    // After the request, it is the connection that has broken.
                    if (!received.tryFail(malformed()) && received.future().succeeded()) {
                        request.response().cancel();
                    }
                })
                .endHandler(end -> received.tryFail(malformed()));
        return received.future()
                .timeout(REQUEST_SECONDS, TimeUnit.SECONDS)
                .recover(failure -> Future.failedFuture(failure instanceof BerthException ? failure : malformed()));
    }

    @SuppressWarnings("unchecked") // A message's parser makes its own type.
    private static <Q extends Message> Q parse(Q prototype, Buffer message) {
        try {
            return (Q) prototype.getParserForType().parseFrom(message.getBytes());
        } catch (InvalidProtocolBufferException invalid) {
            throw malformed();
        }
    }

    private static BerthException malformed() {
        return new BerthException(
                ErrorCode.BAD_REQUEST, "the request is not one whole protobuf message of this method's type.");
    }

    private static <A> Future<Void> write(GrpcServerResponse<?, A> response, A answer) {
        return Future.succeededFuture().compose(ready -> response.write(answer)).recover(failure -> clientHasGone());
    }

    private static Future<Void> clientHasGone() {
        return Future.failedFuture(new BerthException(ErrorCode.UNAVAILABLE, "the client has gone."));
    }

    private static void refuse(GrpcServerResponse<?, ?> response, BerthException refusal) {
        if (!response.isCancelled()) {
            response.status(GrpcStatus.valueOf(refusal.code().grpcStatus()))
                    .statusMessage(refusal.getMessage())
                    .end();
        }
    }
}
