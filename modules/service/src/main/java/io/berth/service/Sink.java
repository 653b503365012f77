package io.berth.service;

import io.vertx.core.Future;

/** Where a method's answers go, whatever the transport. */
public interface Sink<T> {
    /** Completes when the client can take more, and fails once the client has gone. */
    Future<Void> write(T answer);
}
