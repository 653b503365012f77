package io.berth.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A node's ports. No two that were read from a configuration have the same number, unless it is 0. */
public record Ports(Port gossip, Port bus, Port grpc, Port metrics, Port pilots) {
    private static final int HIGHEST = 65_535;

    static Ports read(Section section) {
        Claims claims = new Claims();
        return new Ports(
                claims.claim("ports.gossip", section.get("gossip"), 7946),
                claims.claim("ports.bus", section.get("bus", "zmq"), 5555),
                claims.claim("ports.grpc", section.get("grpc"), 50051),
                claims.claim("ports.metrics", section.get("metrics"), 9090),
                claims.claim("ports.pilots", section.get("pilots"), 0));
    }

    private static final class Claims {
        private record Claim(String key, Optional<Value> written) {}

        private final Map<Integer, Claim> byNumber = new HashMap<>();

        Port claim(String key, Optional<Value> written, int defaultNumber) {
            int number = written.map(value ->
                            value.wholeNumber(HIGHEST, "a port from 1 to " + HIGHEST + ", or 0 for any free one"))
                    .orElse(defaultNumber);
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
