package io.berth.scheduling;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import io.berth.api.Text;
import io.berth.api.records.Resources;
import io.berth.api.v1.Explanation.Verdict;
import io.berth.scheduling.backfill.Reservation;
import io.berth.scheduling.explain.Misfit;
import io.berth.scheduling.explain.Obstacle;
import io.berth.scheduling.explain.Shortfalls;
import io.berth.scheduling.fairshare.UsageAccount;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.pools.PoolWords;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.QueueWalk;
import io.berth.scheduling.queue.Ticket;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** What keeps a job that is in the queue from starting. It describes one moment: do not keep it. */
final class QueueObstacles {

    private final ClusterState state;
    private final Prospects prospects;
    private final Reach reach;
    private final Supplier<Optional<Reservation>> reservation = Suppliers.memoize(this::findReservation);

    QueueObstacles(ClusterState state, Prospects prospects) {
        this.state = state;
        this.prospects = prospects;
        this.reach = new Reach(state);
    }

    Obstacle of(Line line) {
        Optional<String> never = reach.never(line);
        if (never.isPresent()) {
            return new Obstacle(Verdict.NEVER_FITS, never.get());
        }
        if (!prospects.isWithinCaps(line, reach.smallestGrant(line))) {
            return capped(line);
        }
        List<Node> nodes = nearestFirst(line);
        if (nodes.size() < line.shape().tasksAtOnce()) {
            return withoutProspects(line);
        }
        long withRoom = nodes.stream()
                .filter(node -> prospects.grantNow(line, node).isPresent())
                .count();
        return withRoom >= line.shape().tasksAtOnce()
                ? behindReservation(line, nodes)
                : busy(line, lack(line, nodes, withRoom));
    }

    /** The nodes worth waiting for, those that lack least first. */
    List<Node> nearestFirst(Line line) {
        Resources needs = line.shape().needs();
        record Near(Node node, int shortfalls) {}
        return prospects.nodesWorthWaitingFor(line).stream()
                .map(node -> new Near(node, Shortfalls.of(needs, node.ledger()).size()))
                .sorted(Comparator.comparingInt(Near::shortfalls)
                        .thenComparingLong(near -> -near.node().ledger().freeGpuMillionths()))
                .map(Near::node)
                .toList();
    }

    /** The reservation that the ticket holds, or in a dry run would hold. */
    Optional<Reservation> reservationOf(Ticket ticket, Line line) {
        boolean behindAnother = reservation
                .get()
                .filter(first -> isAhead(first.ticket(), ticket))
                .isPresent();
        return behindAnother || !prospects.isOnlyBusy(line) ? Optional.empty() : Optional.of(prospects.reserve(line));
    }

    /** Too few nodes would have room even if their attempts ended. */
    private Obstacle withoutProspects(Line line) {
        Resources needs = line.shape().needs();
        List<Node> capable = Misfit.capable(line, state.nodes().all()).toList();
        for (Node node : capable) {
            if (!node.isOpenTo(needs)) {
                return busy(line, "waiting for " + node.name() + ": " + node.trouble());
            }
            if (Fit.find(needs, node.vacatedLedger()).isEmpty()) {
                return busy(
                        line,
                        "waiting for " + String.join(" and ", Shortfalls.of(needs, node.ledger())) + " on "
                                + node.name());
            }
        }
        Optional<Prospects.Claim> claim = prospects.claimAhead(line);
        if (claim.isPresent()) {
            return new Obstacle(
                    Verdict.CAPPED,
                    "waiting behind " + line.user() + "'s job " + claim.get().job()
                            + ", for which the room under user_gpus is kept");
        }
        if (capable.size() >= line.shape().tasksAtOnce()) {
            return capped(line);
        }
        return new Obstacle(
                Verdict.BUSY,
                "waiting for "
                        + reach.awaitedPools(line).stream()
                                .findFirst()
                                .map(pool -> PoolWords.awaited(pool, line))
                                .orElse("the pool that it prefers"));
    }

    private Obstacle busy(Line line, String sentence) {
        return new Obstacle(
                Verdict.BUSY,
                sentence
                        + reach.awaitedPools(line).stream()
                                .findFirst()
                                .map(pool -> ", or for " + PoolWords.awaited(pool, line))
                                .orElse(""));
    }

    private Obstacle capped(Line line) {
        UsageAccount account = state.accounts().of(line.user());
        return new Obstacle(
                Verdict.CAPPED,
                state.accounts()
                        .capsOf(line.user())
                        .describeReached(account, line.shape().tasksAtOnce()));
    }

    private static String lack(Line line, List<Node> nodes, long withRoom) {
        if (line.shape().tasksAtOnce() > 1) {
            return "waiting for " + line.shape().tasksAtOnce() + " nodes to have room at once (" + withRoom + " of "
                    + nodes.size() + " do)";
        }
        String others = nodes.size() > 1 ? ", the nearest of " + nodes.size() + " nodes that could take it" : "";
        return "waiting for "
                + String.join(
                        " and ",
                        Shortfalls.of(line.shape().needs(), nodes.get(0).ledger())) + " on "
                + nodes.get(0).name() + others;
    }

    private Obstacle behindReservation(Line line, List<Node> nodes) {
        Reservation ahead = reservation
                .get()
                .filter(first -> isAhead(first.ticket(), line.first()))
                .orElse(null);
        if (ahead == null || harmlessNodes(ahead, line, nodes) >= line.shape().tasksAtOnce()) {
            return new Obstacle(Verdict.NOT_WAITING, "about to start");
        }
        String when = ahead.startTime() == Holding.NO_END ? "" : " from " + Text.time(ahead.startTime());
        return new Obstacle(
                Verdict.BUSY,
                "waiting behind job " + ahead.ticket().job() + ", for which the free room on "
                        + ahead.nodes().stream().map(Node::name).collect(joining(", ")) + " is reserved" + when);
    }

    private long harmlessNodes(Reservation ahead, Line line, List<Node> nodes) {
        return nodes.stream()
                .filter(node -> prospects
                        .grantNow(line, node)
                        .flatMap(grant -> prospects.grantBehind(ahead, line, node, grant))
                        .isPresent())
                .count();
    }

    private boolean isAhead(Ticket first, Ticket second) {
        return state.ranking().rank(first).compareTo(state.ranking().rank(second)) < 0;
    }

    private Optional<Reservation> findReservation() {
        QueueWalk walk = state.queue().walk(state.ranking());
        for (Line line = walk.best(); line != null; line = walk.best()) {
            if (prospects.isOnlyBusy(line)) {
                return Optional.of(prospects.reserve(line));
            }
            walk.skip();
        }
        return Optional.empty();
    }
}
