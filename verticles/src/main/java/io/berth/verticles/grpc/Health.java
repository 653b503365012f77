package io.berth.verticles.grpc;

import static java.util.stream.Collectors.toSet;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Events;
import io.berth.service.calls.Loop;
import io.berth.service.calls.Method;
import io.berth.service.calls.Service;
import io.berth.service.calls.Sink;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.health.v1.HealthProto;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** gRPC's standard health service. It says what {@code /ready} does, and needs no token either. */
final class Health {
    static final int REQUEST_BYTES = 1024;

    private static final long POLL_MS = 2000;

    /** Only a write shows that a watcher has gone. */
    private static final int POLLS_PER_REPEAT = 10;

    private final Vertx vertx;
    private final Bus bus;
    private final Set<String> names;

    private Health(Vertx vertx, Bus bus, Set<String> names) {
        this.vertx = vertx;
        this.bus = bus;
        this.names = names;
    }

    static Service of(Vertx vertx, Bus bus, List<Service> services) {
        // The empty name is the server as a whole.
        Health health = new Health(
                vertx,
                bus,
                Stream.concat(
                                Stream.of(""),
                                services.stream()
                                        .map(service -> service.descriptor().getFullName()))
                        .collect(toSet()));
        return new Service(
                HealthProto.getDescriptor().findServiceByName("Health"),
                List.of(
                        Method.unary(
                                "Check",
                                HealthCheckRequest.getDefaultInstance(),
                                (caller, request) -> health.check(request)),
                        new Method<HealthCheckRequest, HealthCheckResponse>(
                                "Watch",
                                HealthCheckRequest.getDefaultInstance(),
                                (caller, request, answers) -> health.watch(request, answers))));
    }

    private Future<HealthCheckResponse> check(HealthCheckRequest request) {
        if (!names.contains(request.getService())) {
            throw new BerthException(ErrorCode.NOT_FOUND, "this node has no service of that name.");
        }
        return status(request.getService());
    }

    private Future<Void> watch(HealthCheckRequest request, Sink<HealthCheckResponse> answers) {
        AtomicReference<HealthCheckResponse> sent = new AtomicReference<>();
        AtomicInteger polls = new AtomicInteger();
        return Loop.whileTrue(() -> status(request.getService())
                .compose(status ->
                        status.equals(sent.getAndSet(status)) && polls.incrementAndGet() % POLLS_PER_REPEAT != 0
                                ? Future.<Void>succeededFuture()
                                : answers.write(status))
                .compose(written -> vertx.timer(POLL_MS))
                .map(true));
    }

    private Future<HealthCheckResponse> status(String service) {
        Future<ServingStatus> status = names.contains(service)
                ? bus.request(Events.READINESS, Addresses.NOTHING)
                        .map(ServingStatus.SERVING)
                        .otherwise(ServingStatus.NOT_SERVING)
                : Future.succeededFuture(ServingStatus.SERVICE_UNKNOWN);
        return status.map(
                known -> HealthCheckResponse.newBuilder().setStatus(known).build());
    }
}
