package io.berth.verticles.keys;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.RevocationList;
import io.berth.api.bus.RevokeCertificate;
import io.berth.cluster.NodeKeys;
import io.berth.cluster.Peer;
import io.berth.cluster.Revocations;
import io.berth.cluster.Roster;
import io.berth.cluster.View;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.KeyAddresses;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Brings every revocation to every member's disk. A handshake needs the list before there is a leader to ask, so it is a
 * file that members swap, and no part of the database. It belongs to one verticle.
 */
final class RevocationSpread {
    private static final Duration SWAP_TIMEOUT = Duration.ofSeconds(5);

    /** A worker that hears of its own revocation hangs up, so its answer is usually lost. */
    private static final Duration FAREWELL_TIMEOUT = Duration.ofSeconds(1);

    private static final Duration BETWEEN_TRIES = Duration.ofMillis(500);
    private static final int TRIES = 20;

    private final Vertx vertx;
    private final Bus bus;
    private final Roster roster;
    private final NodeKeys keys;
    private final Runnable onNews;

    RevocationSpread(Vertx vertx, Bus bus, Roster roster, NodeKeys keys, Runnable onNews) {
        this.vertx = vertx;
        this.bus = bus;
        this.roster = roster;
        this.keys = keys;
        this.onNews = onNews;
    }

    Future<RevocationList> answerSwap(RevocationList theirs) {
        return learn(new Revocations(theirs.getGenerationByNodeMap())).map(known -> message(keys.revocations()));
    }

    /** The first swap finds the latest generation, and the last makes the new one outlive this master. */
    Future<?> revoke(RevokeCertificate command, Instant now) {
        return swapWithMajority().compose(current -> {
            Revocations known = keys.revocations();
            if (!command.getIsListed()) {
                return known.byNode().containsKey(command.getNode())
                        ? Future.succeededFuture()
                        : Future.failedFuture(new BerthException(
                                ErrorCode.NOT_FOUND,
                                "no node is named '" + command.getNode() + "'; `berth nodes` lists them."));
            }
            Revocations more = known.and(command.getNode(), now);
            if (more.byNode().size() > Revocations.MAX_NODES) {
                throw new BerthException(
                        ErrorCode.TOO_LARGE, "at most " + Revocations.MAX_NODES + " nodes can be revoked.");
            }
            return tell(command.getNode(), more).compose(told -> learn(more)).compose(stored -> swapWithMajority());
        });
    }

    Future<?> swapWithMajority() {
        View view = roster.view();
        List<Future<?>> swaps = swapWith(view.masters());
        return Future.join(swaps)
                .transform(ended -> swaps.stream().filter(Future::succeeded).count()
                                > view.seats().size() / 2
                        ? Future.succeededFuture()
                        : Future.failedFuture(new BerthException(
                                ErrorCode.UNAVAILABLE, "too few masters answered. Try again in a moment.")));
    }

    /** Fails unless all that are present answer. */
    Future<?> swapWithMasters() {
        return Future.join(swapWith(roster.view().masters()));
    }

    private List<Future<?>> swapWith(List<Peer> members) {
        return members.stream().<Future<?>>map(this::swapWith).toList();
    }

    private Future<?> swapWith(Peer member) {
        return member.busId().equals(roster.self())
                ? Future.succeededFuture()
                : bus.requestWithin(KeyAddresses.swap(member.busId()), message(keys.revocations()), SWAP_TIMEOUT)
                        .compose(this::answerSwap);
    }

    /** While it can still be reached, so that it ends its jobs before they are run again elsewhere. */
    private Future<?> tell(String node, Revocations revocations) {
        return roster.view().peers().stream()
                .filter(peer -> peer.name().equals(node))
                .findFirst()
                .map(peer -> bus.requestWithin(KeyAddresses.swap(peer.busId()), message(revocations), FAREWELL_TIMEOUT)
                        .otherwiseEmpty())
                .orElseGet(Future::succeededFuture);
    }

    private Future<Boolean> learn(Revocations others) {
        return vertx.executeBlocking(() -> keys.learn(others)).onSuccess(isNews -> {
            if (isNews) {
                if (roster.view().self().role().isMaster()) {
                    roster.view().peers().forEach(member -> passOn(member, TRIES));
                }
                onNews.run();
            }
        });
    }

    /** Never at once: the news has just closed the connections that members made with their invites. */
    private void passOn(Peer member, int tries) {
        vertx.setTimer(
                BETWEEN_TRIES.toMillis(),
                timer -> swapWith(member).onFailure(failure -> {
                    if (tries > 1 && roster.view().peers().contains(member)) {
                        passOn(member, tries - 1);
                    }
                }));
    }

    private static RevocationList message(Revocations revocations) {
        return RevocationList.newBuilder()
                .putAllGenerationByNode(revocations.byNode())
                .build();
    }
}
