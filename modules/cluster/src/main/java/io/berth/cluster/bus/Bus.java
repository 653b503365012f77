package io.berth.cluster.bus;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The event bus with types. A handler runs on the context that registered it, and a request fails only with a
 * {@link BerthException}.
 */
public final class Bus {
    private static final Logger LOG = LoggerFactory.getLogger(Bus.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final EventBus bus;

    /** Make one for each Vert.x instance. */
    public Bus(Vertx vertx) {
        this.bus = vertx.eventBus().registerCodec(new ProtobufCodec());
    }

    public <Q extends Message, A extends Message> Future<Void> serve(
            Address<Q, A> address, Function<Q, Future<A>> handler) {
        return bus.consumer(
                        address.name(),
                        message -> Future.succeededFuture(message.body())
                                .compose(body -> handler.apply(read(address.request(), body)))
                                .onSuccess(answer -> message.reply(answer, options(TIMEOUT)))
                                .onFailure(failure ->
                                        message.fail(0, refusal(failure).getMessage())))
                .completion();
    }

    public <Q extends Message> Future<Void> listen(Address<Q, ?> address, Consumer<Q> handler) {
        return bus.consumer(address.name(), message -> handler.accept(read(address.request(), message.body())))
                .completion();
    }

    public <Q extends Message, A extends Message> Future<A> request(Address<Q, A> address, Q request) {
        return request(address, request, Duration.ZERO);
    }

    /** For a handler that may hold the request for {@code expectedWait} on purpose. */
    public <Q extends Message, A extends Message> Future<A> request(
            Address<Q, A> address, Q request, Duration expectedWait) {
        return bus.request(address.name(), request, options(TIMEOUT.plus(expectedWait)))
                .map(reply -> read(address.answer(), reply.body()))
                .recover(failure -> Future.failedFuture(BerthException.parse(String.valueOf(failure.getMessage()))
                        .orElseGet(() -> new BerthException(
                                ErrorCode.UNAVAILABLE,
                                "there was no answer from " + address.name() + ". Try again in a moment."))));
    }

    /** Best effort: the sender must have another way to notice a loss. */
    public <Q extends Message> void send(Address<Q, ?> address, Q message) {
        bus.send(address.name(), message, options(TIMEOUT));
    }

    public <Q extends Message> void publish(Address<Q, ?> address, Q message) {
        bus.publish(address.name(), message, options(TIMEOUT));
    }

    /** A refusal as it is. Anything else is a bug: the log gets the trace, and the caller a pointer to it. */
    public static BerthException refusal(Throwable failure) {
        if (failure instanceof BerthException refusal) {
            return refusal;
        }
        LOG.error("A request failed unexpectedly", failure);
        return new BerthException(ErrorCode.INTERNAL, "the node failed with " + failure + ". Its log has the details.");
    }

    private static DeliveryOptions options(Duration timeout) {
        return new DeliveryOptions().setCodecName(ProtobufCodec.NAME).setSendTimeout(timeout.toMillis());
    }

    @SuppressWarnings("unchecked") // An address is sent nothing but its own type.
    private static <T extends Message> T read(T prototype, Object body) {
        try {
            return (T)
                    (body instanceof byte[] bytes ? prototype.getParserForType().parseFrom(bytes) : body);
        } catch (InvalidProtocolBufferException malformed) {
            throw new IllegalStateException("a member sent a malformed message", malformed);
        }
    }
}
