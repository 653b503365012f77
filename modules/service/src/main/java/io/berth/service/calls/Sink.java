package io.berth.service.calls;

import io.vertx.core.Future;

/** Where a method's answers go, whatever the transport. */
public interface Sink<T> {
    /** Completes when the client can take more, and fails once the client has gone. */
    Future<Void> write(T answer);

    /** For a stream that has no empty message to send while it is quiet. Fails once the client is known to have gone. */
    default Future<Void> skip() {
        return Future.succeededFuture();
    }
}
