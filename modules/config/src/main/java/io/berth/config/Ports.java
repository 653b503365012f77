package io.berth.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A node's ports. No two that were read from a configuration have the same number, unless it is 0. */
public record Ports(Port gossip, Port bus, Port grpc, Port metrics, Port pilots) {

    static Ports read(Section section) {
        Claims claims = new Claims();
        return new Ports(
                claims.claim("ports.gossip", section.get("gossip", Ports::number), 7946),
                claims.claim("ports.bus", section.get("bus", "zmq", Ports::number), 5555),
                claims.claim("ports.grpc", section.get("grpc", Ports::number), 50051),
                claims.claim("ports.metrics", section.get("metrics", Ports::number), 9090),
                claims.claim("ports.pilots", section.get("pilots", Ports::number), 0));
    }

    private static int number(Value value) {
        return value.wholeNumber(
                HostPort.HIGHEST_PORT, "a port from 1 to " + HostPort.HIGHEST_PORT + ", or 0 for any free one");
    }

    private static final class Claims {
        private record Claim(String key, Optional<Value> written) {}

        private final Map<Integer, Claim> byNumber = new HashMap<>();

        Port claim(String key, Reading<Integer> port, int defaultNumber) {
            int number = port.orElse(defaultNumber);
            Optional<Value> written = port.written();
            Claim earlier = number == 0 ? null : byNumber.put(number, new Claim(key, written));
            if (earlier != null) {
                // The defaults differ, so at least one of the two was written.
                throw written.or(earlier::written)
                        .orElseThrow()
                        .refuse(earlier.key() + " and " + key + " are both " + number + ". Give each its own port.");
            }
            return new Port(key, number, written.isPresent());
        }
    }
}
