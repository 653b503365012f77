package io.berth.service;

import com.google.protobuf.Message;
import io.vertx.core.Future;
import java.util.function.BiFunction;

/**
 * One method of {@code berth.v1.Berth}. A transport authenticates the caller, parses a request like the prototype and
 * calls {@link #call}; it needs to know nothing else about the method.
 */
public record Method<Q extends Message, A extends Message>(String name, Q prototype, Body<Q, A> body) {
    public interface Body<Q, A> {
        Future<Void> run(Caller caller, Q request, Sink<A> answers);
    }

    static <Q extends Message, A extends Message> Method<Q, A> unary(
            String name, Q prototype, BiFunction<Caller, Q, Future<A>> body) {
        return new Method<>(
                name,
                prototype,
                (caller, request, answers) -> body.apply(caller, request).compose(answers::write));
    }

    /** Never throws: a refusal is a failed future. */
    public Future<Void> call(Caller caller, Q request, Sink<A> answers) {
        return Future.succeededFuture().compose(ready -> body.run(caller, request, answers));
    }
}
