package io.berth.verticles.grpc;

import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.Limits;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Timeouts;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Method;
import io.berth.service.calls.Sink;
import io.berth.service.transport.ByteBudget;
import io.berth.service.transport.Link;
import io.berth.service.transport.OpenCalls;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.grpc.common.GrpcMessage;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.common.MessageSizeOverflowException;
import io.vertx.grpc.server.GrpcServerRequest;
import io.vertx.grpc.server.GrpcServerResponse;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Takes each gRPC call from its credential to its status. It belongs to the gRPC verticle's event loop. */
final class Calls {
    /** Runs a call as whoever the header stands for, or refuses it. */
    interface Gate {
        Future<Void> admit(@Nullable String header, String address, Function<Caller, Future<Void>> call);
    }

    /** Smaller requests are bounded well enough by the number of calls, and a long stream must not look stalled. */
    private static final int COUNTED_REQUEST_BYTES = 32 << 10;

    private final Vertx vertx;
    private final Gate gate;
    private final Requests requests;
    private final ByteBudget budget;
    private final OpenCalls open = new OpenCalls();

    Calls(Vertx vertx, Gate gate, Requests requests, ByteBudget budget) {
        this.vertx = vertx;
        this.gate = gate;
        this.requests = requests;
        this.budget = budget;
    }

    <Q extends Message, A extends Message> void serve(Method<Q, A> method, GrpcServerRequest<Buffer, A> request) {
        // Before the token is looked up, or the message could come and go meanwhile.
        Future<GrpcMessage> received = receive(request);
        serve(
                request,
                (caller, answers) -> received.map(requests::unpack).compose(bytes -> {
                    Supplier<Future<Void>> call =
                            () -> method.call(caller, Requests.parse(method.prototype(), bytes), answers);
                    return bytes.length < COUNTED_REQUEST_BYTES
                            ? call.get()
                            : budget.during(bytes.length, new Link(request.connection())::drop, call);
                }));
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

    private Future<GrpcMessage> receive(GrpcServerRequest<?, ?> request) {
        Promise<GrpcMessage> received = Promise.promise();
        request.invalidMessageHandler(invalid -> received.tryFail(
                invalid instanceof MessageSizeOverflowException ? requests.tooLarge() : Requests.malformed()));
        request.messageHandler(message -> {
                    // Vert.x keeps the last message for as long as the call lasts.
                    if (!received.tryComplete(message) && message.payload().length() > COUNTED_REQUEST_BYTES) {
                        new Link(request.connection()).drop();
                    }
                })
                .exceptionHandler(failure -> received.tryFail(Requests.malformed()))
                .endHandler(end -> {
                    if (!received.future().isComplete()) {
                        received.fail(Requests.malformed());
                    }
                });
        return Timeouts.within(
                vertx, Duration.ofSeconds(Limits.REQUEST_SECONDS), received.future(), Requests::malformed);
    }

    /** Eviction takes the whole connection, since cancelling a stream only queues a status behind its unsent answers. */
    private <A extends Message> Future<Void> write(GrpcServerRequest<?, A> request, A answer) {
        return budget.during(
                        answer.getSerializedSize(),
                        new Link(request.connection())::drop,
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
