package io.berth.main.daemon;

import io.berth.cluster.Location;
import io.berth.cluster.Peer;
import io.berth.cluster.Roster;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import io.berth.config.Membership;
import io.berth.config.Patience;
import io.berth.config.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The checks around a node's entry into its cluster, each with its explanation. They block. */
final class Joining {
    /** Long enough for a leader to be found or chosen, and short enough that masters can be started one after another. */
    private static final Duration LEADER_PATIENCE = Duration.ofSeconds(5);

    /** Longer than a dead process of this very node stays in the member list. */
    private static final Duration TWIN_PATIENCE = Duration.ofSeconds(10);

    private Joining() {}

    static Location locate(Settings settings, int gossipPort, List<String> warnings) {
        Membership membership = settings.membership();
        if (!membership.role().isMaster() && membership.masters().isEmpty()) {
            throw new ConfigException(
                    "A worker needs master_addr. Run `berth nodes invite` on a master, and `berth setup --join` here.");
        }
        Optional<HostPort> beyondLoopback = membership.masterOutOfReach();
        if (beyondLoopback.isPresent()) {
            String sentence = "master_addr names " + beyondLoopback.get().host()
                    + ", but this node listens on loopback only. Several machines each need a bind_addr, and all but the first an invite: see `berth setup --help`.";
            if (membership.needsOtherMasters()) {
                throw new ConfigException(sentence);
            }
            warnings.add(sentence);
        }
        membership
                .advertiseAddress()
                .filter(host -> membership.isLoopbackOnly() && !Membership.isLoopback(host))
                .ifPresent(
                        host -> warnings.add(
                                "advertise_addr is " + host
                                        + ", but this node listens on loopback only. Other machines get in only once it has a bind_addr."));
        return Location.find(membership, gossipPort);
    }

    /** Of two members with one name or id, the younger gives way: now, or when a merge brings them together. */
    static void refuseTwins(Roster roster, Consumer<Throwable> onFatal) {
        Peer self = roster.view().self();
        Predicate<Peer> maybeOurLastProcess = twin -> twin.nodeId().equals(self.nodeId());
        Patience.await(() -> roster.view().twin().filter(maybeOurLastProcess).isEmpty(), TWIN_PATIENCE);
        roster.view().twin().ifPresent(twin -> {
            throw refusal(self, twin);
        });
        Executor later = CompletableFuture.delayedExecutor(TWIN_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        roster.onChange(() -> roster.view().twin().ifPresent(twin -> {
            Executor when = maybeOurLastProcess.test(twin) ? later : Runnable::run;
            when.execute(() -> roster.view()
                    .twin()
                    .filter(twin::equals)
                    .ifPresent(stayed -> onFatal.accept(refusal(self, stayed))));
        }));
    }

    /** Returns a warning if there is none yet. The node runs all the same, since masters may come up in any order. */
    static Optional<String> awaitLeader(Roster roster) {
        Patience.await(() -> roster.leading().isPresent() || !roster.view().hasMajority(), LEADER_PATIENCE);
        return roster.leading().isPresent()
                ? Optional.empty()
                : Optional.of("there is no leader yet, and this node keeps trying: "
                        + roster.noLeader().sentence());
    }

    private static ConfigException refusal(Peer self, Peer twin) {
        return new ConfigException(
                twin.nodeId().equals(self.nodeId())
                        ? "This home is a copy of that of " + twin.name()
                                + ", which is running. Give this node an empty home and join it with an invite."
                        : "The cluster already has a node called " + self.name()
                                + ". Give this one another node_name, as with `berth setup --node-name`.");
    }
}
