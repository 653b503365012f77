package io.berth.service.calls;

import com.google.protobuf.Message;
import io.vertx.core.Future;
import java.util.function.BiFunction;
import java.util.logging.Logger;

/**
 * One method of a {@link Service}. A transport authenticates the caller, parses a request like the prototype and calls
 * {@link #call}; it needs to know nothing else about the method.
 */
public record Method<Q extends Message, A extends Message>(String name, Q prototype, Body<Q, A> body) {
    /** Not through SLF4J, which walks the stack for every line. That took a tenth of a submission. */
    private static final Logger LOG = Logger.getLogger(Method.class.getName());

    public interface Body<Q, A> {
        Future<Void> run(Caller caller, Q request, Sink<A> answers);
    }

    public static <Q extends Message, A extends Message> Method<Q, A> unary(
            String name, Q prototype, BiFunction<Caller, Q, Future<A>> body) {
        return new Method<>(
                name,
                prototype,
                (caller, request, answers) -> body.apply(caller, request).compose(answers::write));
    }

    /** A unary method whose success goes into the log, as the caller followed by the deed unless that is empty. */
    public static <Q extends Message, A extends Message> Method<Q, A> audited(
            String name, Q prototype, BiFunction<Caller, Q, Future<A>> body, BiFunction<Q, A, String> deed) {
        return unary(
                name,
                prototype,
                (caller, request) -> body.apply(caller, request).andThen(done -> {
                    String what = done.succeeded() ? deed.apply(request, done.result()) : "";
                    if (!what.isEmpty()) {
                        LOG.info(caller.describe() + " " + what);
                    }
                }));
    }

    /** Never throws: a refusal is a failed future. */
    public Future<Void> call(Caller caller, Q request, Sink<A> answers) {
        return Future.succeededFuture().compose(ready -> body.run(caller, request, answers));
    }
}
