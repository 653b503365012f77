package io.berth.verticles.grpc;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.cluster.bus.Bus;
import io.berth.service.Caller;
import io.berth.service.Method;
import io.berth.service.Sink;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.Link;
import io.berth.service.transport.OpenCalls;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpVersion;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.common.MessageSizeOverflowException;
import io.vertx.grpc.server.GrpcServerRequest;
import io.vertx.grpc.server.GrpcServerResponse;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes each gRPC call from its credential to its status. It belongs to the gRPC verticle's event loop. */
final class Calls {
    /** Runs a call as whoever the header stands for, or refuses it. */
    interface Gate {
        Future<Void> admit(@Nullable String header, String address, Function<Caller, Future<Void>> call);
    }

    private final Gate gate;
    private final ByteBudget budget;
    private final OpenCalls open = new OpenCalls();

    Calls(Gate gate, ByteBudget budget) {
        this.gate = gate;
        this.budget = budget;
    }

    <Q extends Message, A extends Message> void serve(Method<Q, A> method, GrpcServerRequest<Buffer, A> request) {
        // Before the token is looked up, or the message could come and go meanwhile.
        Future<Buffer> received = receive(request);
        serve(
                request,
                (caller, answers) ->
                        received.compose(message -> method.call(caller, parse(method.prototype(), message), answers)));
    }

    /** The call reads the request by itself. */
    <A extends Message> void serve(
            GrpcServerRequest<Buffer, A> request, BiFunction<Caller, Sink<A>, Future<Void>> call) {
        GrpcServerResponse<Buffer, A> response = request.response();
        Promise<Void> over = Promise.promise();
        Sink<A> answers = new Sink<>() {
            @Override
            public Future<Void> write(A answer) {
                return over.future().isComplete() ? OpenCalls.clientHasGone() : Calls.this.write(request, answer);
            }

            @Override
            public Future<Void> skip() {
                // Vert.x tells a call of a reset stream, but not of a closed connection.
                boolean gone = response.isCancelled() || !new Link(request.connection()).isOpen();
                return gone || over.future().isComplete() ? OpenCalls.clientHasGone() : Future.succeededFuture();
            }
        };
        open.run(() -> gate.admit(
                        request.headers().get("authorization"),
                        request.connection().remoteAddress().hostAddress(),
                        caller -> call.apply(caller, answers)))
                .onComplete(done -> over.complete())
                .onSuccess(done -> response.end())
                .onFailure(failure -> refuse(response, Bus.refusal(failure)));
    }

    @SuppressWarnings("unchecked") // A message's parser makes its own type.
    static <Q extends Message> Q parse(Q prototype, Buffer message) {
        try {
            return (Q) prototype.getParserForType().parseFrom(message.getBytes());
        } catch (InvalidProtocolBufferException invalid) {
            throw malformed();
        }
    }

    static BerthException malformed() {
        return new BerthException(
                ErrorCode.BAD_REQUEST, "the request is not one whole protobuf message of this method's type.");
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
                .exceptionHandler(failure -> received.tryFail(malformed()))
                .endHandler(end -> received.tryFail(malformed()));
        return received.future()
                .timeout(Limits.REQUEST_SECONDS, TimeUnit.SECONDS)
                .recover(failure -> Future.failedFuture(failure instanceof BerthException ? failure : malformed()));
    }

    private <A extends Message> Future<Void> write(GrpcServerRequest<?, A> request, A answer) {
        Runnable evict = request.connection().protocolVersion() == HttpVersion.HTTP_2
                ? request.response()::cancel
                : new Link(request.connection())::drop;
        return budget.during(
                        answer.getSerializedSize(),
                        evict,
                        () -> request.response().write(answer))
                .recover(failure -> OpenCalls.clientHasGone());
    }

    private static void refuse(GrpcServerResponse<?, ?> response, BerthException refusal) {
        if (!response.isCancelled()) {
            response.status(GrpcStatus.valueOf(refusal.code().grpcStatus()))
                    .statusMessage(refusal.getMessage())
                    .end();
        }
    }
}
