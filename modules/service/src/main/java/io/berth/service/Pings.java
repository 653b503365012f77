package io.berth.service;

import com.google.protobuf.Timestamp;
import io.berth.api.Pilots;
import io.berth.api.Timestamps;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.PingNodesResponse;
import io.berth.api.v1.PingNodesResponse.Ping;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Measures the way to each member, and its clock. It belongs to one verticle. */
final class Pings {
    /** The first may have to open a connection, which would pass for distance and skew the offset. */
    private static final int ROUNDS = 3;

    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final double NANOS_PER_MILLI = 1e6;

    private final Bus bus;
    private final String self;
    private final Clock clock;

    Pings(Bus bus, String self, Clock clock) {
        this.bus = bus;
        this.self = self;
        this.clock = clock;
    }

    Future<Void> serve() {
        return bus.serve(Addresses.clock(self), nothing -> Future.succeededFuture(Timestamps.ofMillis(clock.millis())));
    }

    /** A member's silence is a result, and no failure. */
    Future<PingNodesResponse> ping(ListNodesResponse nodes) {
        List<Future<Ping>> pings = nodes.getNodesList().stream()
                .filter(node -> !node.getRole().equals(Pilots.ROLE))
                .map(node -> improve(Ping.newBuilder().setNode(node.getName()).build(), ROUNDS))
                .toList();
        return Future.all(pings)
                .map(all -> PingNodesResponse.newBuilder()
                        .setNode(self)
                        .addAllPings(all.<Ping>list())
                        .setTime(Timestamps.ofMillis(clock.millis()))
                        .build());
    }

    private Future<Ping> improve(Ping best, int rounds) {
        if (rounds == 0) {
            return Future.succeededFuture(best);
        }
        Instant sent = clock.instant();
        long sentNanos = System.nanoTime();
        return bus.requestWithin(Addresses.clock(best.getNode()), Addresses.NOTHING, PATIENCE)
                .compose(
                        time -> improve(better(best, sent, System.nanoTime() - sentNanos, time), rounds - 1),
                        silence -> Future.succeededFuture(best));
    }

    private static Ping better(Ping best, Instant sent, long tookNanos, Timestamp theirs) {
        double roundTripMs = tookNanos / NANOS_PER_MILLI;
        if (best.hasRoundTripMs() && best.getRoundTripMs() <= roundTripMs) {
            return best;
        }
        Duration offset = Duration.between(
                sent.plusNanos(tookNanos / 2), Instant.ofEpochSecond(theirs.getSeconds(), theirs.getNanos()));
        return best.toBuilder()
                .setRoundTripMs(roundTripMs)
                .setClockOffsetMs((double) offset.toMillis())
                .build();
    }
}
