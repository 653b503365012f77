package io.berth.service;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.berth.api.Pilots;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.Node;
import io.berth.api.v1.PingNodesResponse.Ping;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PingsTest {
    private static final ListNodesResponse NODES = ListNodesResponse.newBuilder()
            .addNodes(Node.newBuilder().setName("b").setRole("worker"))
            .addNodes(Node.newBuilder().setName("hpc-1").setRole(Pilots.ROLE))
            .build();

    private final Vertx vertx = Vertx.vertx();
    private final Bus bus = new Bus(vertx);

    @AfterEach
    void close() {
        vertx.close().await();
    }

    @Test
    void aClockThatIsBehindIsMeasuredToWithinHalfTheRoundTrip() throws TimeoutException {
        new Pings(bus, "b", Clock.offset(Clock.systemUTC(), Duration.ofMinutes(-2)))
                .serve()
                .await();

        assertThat(ping()).singleElement().satisfies(ping -> {
            assertThat(ping.getRoundTripMs()).isPositive();
            assertThat(ping.getClockOffsetMs()).isCloseTo(-120_000, within(ping.getRoundTripMs() / 2 + 500));
        });
    }

    @Test
    void aSilentMemberHasNoFigures() throws TimeoutException {
        assertThat(ping()).containsExactly(Ping.newBuilder().setNode("b").build());
    }

    private List<Ping> ping() throws TimeoutException {
        return new Pings(bus, "a", Clock.systemUTC())
                .ping(NODES)
                .await(30, SECONDS)
                .getPingsList();
    }
}
