package io.berth.service;

import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StopNodeResponse;
import io.vertx.core.Future;

/** The process that the service runs in. */
public interface NodeControl {
    /** Completes once the node refuses new jobs; it stops some time later. */
    Future<StopNodeResponse> beginStop(StopNodeRequest request);
}
