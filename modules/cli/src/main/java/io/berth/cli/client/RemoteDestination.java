package io.berth.cli.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The nodes of a login. Calls stay with one until it is unavailable, and then go round the rest. */
final class RemoteDestination implements Destination {
    private final List<Target> targets = new ArrayList<>();

    RemoteDestination(Login login) {
        Optional<ClientTls> tls = Optional.of(new ClientTls(login));
        login.nodes().forEach(address -> targets.add(new Target(address, tls, login::token)));
    }

    @Override
    public synchronized List<Target> targets() {
        return List.copyOf(targets);
    }

    @Override
    public synchronized void passOver(Target target) {
        if (targets.remove(target)) {
            targets.add(target);
        }
    }

    @Override
    public boolean mayRecover() {
        return true;
    }
}
