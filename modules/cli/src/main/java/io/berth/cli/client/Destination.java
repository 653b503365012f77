package io.berth.cli.client;

import io.berth.config.HostPort;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Where a client's calls go: this machine's node, or a cluster that the user has logged in to. Any thread may call. */
interface Destination {
    /** With no TLS, the address is on loopback. */
    record Target(HostPort address, Optional<ClientTls> tls, Supplier<String> token) {}

    /** At least one, in the order in which to try them. */
    List<Target> targets();

    /** The target was unavailable, so the next call should begin with another. */
    void passOver(Target target);

    /** Whether an outage may be a failover, which is worth a short wait. */
    boolean mayRecover();
}
