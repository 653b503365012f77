package io.berth.cluster.bus;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.DeliveryOptions;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The event bus with types. A handler runs on the context that registered it, and a request fails only with a
 * {@link BerthException}. Each address on the bus ends in the id of the one member that serves it.
 */
public final class Bus {
    private static final Logger LOG = LoggerFactory.getLogger(Bus.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private record Pending(String member, Context context, Promise<?> answer) {}

    private final Vertx vertx;
    private final EventBus bus;
    private final Routes routes;
    private final Set<Pending> remoteRequests = ConcurrentHashMap.newKeySet();

    public Bus(Vertx vertx) {
        this(vertx, Routes.ALONE);
    }

    /** Make one for each Vert.x instance. */
    public Bus(Vertx vertx, Routes routes) {
        this.vertx = vertx;
        this.bus = vertx.eventBus().registerCodec(new ProtobufCodec());
        this.routes = routes;
        routes.onChange(this::failRequestsToTheDeparted);
    }

    /** The member that an address on the bus names. */
    public static String memberOf(String busAddress) {
        return busAddress.substring(busAddress.lastIndexOf('@') + 1);
    }

    public <Q extends Message, A extends Message> Future<Void> serve(
            Address<Q, A> address, Function<Q, Future<A>> handler) {
        return bus.consumer(
                        at(address, routes.self()),
                        message -> Future.succeededFuture(message.body())
                                .compose(body -> handler.apply(read(address.request(), body)))
                                .onSuccess(answer -> message.reply(answer, options(TIMEOUT)))
                                .onFailure(failure ->
                                        message.fail(0, refusal(failure).getMessage())))
                .completion();
    }

    public <Q extends Message> Future<Void> listen(Address<Q, ?> address, Consumer<Q> handler) {
        return bus.consumer(
                        at(address, routes.self()), message -> handler.accept(read(address.request(), message.body())))
                .completion();
    }

    public <Q extends Message, A extends Message> Future<A> request(Address<Q, A> address, Q request) {
        return request(address, request, Duration.ZERO);
    }

    /** For a handler that may hold the request for {@code expectedWait} on purpose. */
    public <Q extends Message, A extends Message> Future<A> request(
            Address<Q, A> address, Q request, Duration expectedWait) {
        return requestWithin(address, request, TIMEOUT.plus(expectedWait));
    }

    public <Q extends Message, A extends Message> Future<A> requestWithin(
            Address<Q, A> address, Q request, Duration timeout) {
        String member;
        try {
            member = address.route().choose(routes);
        } catch (BerthException nobody) {
            return Future.failedFuture(nobody);
        }
        Future<A> answer = bus.request(at(address, member), request, options(timeout))
                .map(reply -> read(address.answer(), reply.body()))
                .recover(failure -> Future.failedFuture(BerthException.parse(String.valueOf(failure.getMessage()))
                        .orElseGet(() -> silence(address.name()))));
        return member.equals(routes.self()) ? answer : unlessItLeaves(member, answer);
    }

    /** Best effort: the sender must have another way to notice a loss. */
    public <Q extends Message> void send(Address<Q, ?> address, Q message) {
        try {
            bus.publish(at(address, address.route().choose(routes)), message, options(TIMEOUT));
        } catch (BerthException nobody) {
            LOG.debug("A message to {} is dropped: {}", address.name(), nobody.sentence());
        }
    }

    /** To every listener on every member. */
    public <Q extends Message> void publish(Address<Q, ?> address, Q message) {
        routes.everyone().forEach(member -> bus.publish(at(address, member), message, options(TIMEOUT)));
    }

    /** A refusal as it is. Anything else is a bug: the log gets the trace, and the caller a pointer to it. */
    public static BerthException refusal(Throwable failure) {
        if (failure instanceof BerthException refusal) {
            return refusal;
        }
        LOG.error("A request failed unexpectedly", failure);
        return new BerthException(ErrorCode.INTERNAL, "the node failed with " + failure + ". Its log has the details.");
    }

    private <A> Future<A> unlessItLeaves(String member, Future<A> answer) {
        Promise<A> first = Promise.promise();
        Pending pending = new Pending(member, vertx.getOrCreateContext(), first);
        remoteRequests.add(pending);
        answer.onSuccess(first::tryComplete).onFailure(first::tryFail);
        return first.future().andThen(settled -> remoteRequests.remove(pending));
    }

    private void failRequestsToTheDeparted() {
        Set<String> present = Set.copyOf(routes.everyone());
        for (Pending pending : remoteRequests) {
            if (!present.contains(pending.member())) {
                pending.context()
                        .runOnContext(
                                turn -> pending.answer().tryFail(silence("a node that has just left the cluster")));
            }
        }
    }

    private static BerthException silence(String from) {
        return new BerthException(
                ErrorCode.UNAVAILABLE, "there was no answer from " + from + ". Try again in a moment.");
    }

    private static String at(Address<?, ?> address, String member) {
        return address.name() + "@" + member;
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
