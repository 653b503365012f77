package io.berth.scheduling;

import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import io.berth.scheduling.backfill.Reservation;
import io.berth.scheduling.backfill.SoonestNodes;
import io.berth.scheduling.fairshare.Caps;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeLedger;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.QueueWalk;
import io.berth.scheduling.queue.Ranking;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What stands between a line's first job and a node. The dispatcher and the explanations ask the same questions here. */
final class Prospects {
    record Claim(long job, long millionths) {}

    private final ClusterState state;

    Prospects(ClusterState state) {
        this.state = state;
    }

    /** What the node could grant now, were nobody ahead in the queue. */
    Optional<Grant> grantNow(Line line, Node node) {
        Resources needs = line.shape().needs();
        if (!node.isOpenTo(needs) || !line.accepts(node)) {
            return Optional.empty();
        }
        return grantWithinCaps(line, node.ledger());
    }

    Optional<Grant> grantBehind(Reservation reservation, Line line, Node node, Grant grant) {
        return reservation
                .admit(
                        node,
                        line.shape().needs(),
                        grant,
                        Holding.endOf(state.now(), line.shape().walltimeMs()))
                .filter(admitted -> mayTake(line, admitted));
    }

    /** A quick no. The size of a share by memory or slot is known only on a card. */
    boolean isSurelyCapped(Line line) {
        Resources needs = line.shape().needs();
        return hasCaps(line) && !isWithinCaps(line, (long) needs.getGpuCount() * needs.getGpuShareMillionths());
    }

    boolean isWithinCaps(Line line, long millionthsEach) {
        return state.accounts()
                .capsOf(line.user())
                .allow(state.accounts().of(line.user()), line.shape().tasksAtOnce(), millionthsEach);
    }

    /** Whether the job lacks nothing but room, which is what entitles it to a reservation. */
    boolean isOnlyBusy(Line line) {
        int tasks = line.shape().tasksAtOnce();
        return !isHopeless(line)
                && (!hasCaps(line)
                        || (!isSurelyCapped(line)
                                && worthWaitingFor(line).limit(tasks).count() == tasks));
    }

    /** Whether it could not start even if all that runs ended, whatever its user's caps. */
    boolean isHopeless(Line line) {
        return line.isHopeless(state.nodes().index().edition(), state.nodes().all());
    }

    List<Node> nodesWorthWaitingFor(Line line) {
        return worthWaitingFor(line).toList();
    }

    Reservation reserve(Line line) {
        return new SoonestNodes(line.first(), state.now()).among(nodesWorthWaitingFor(line));
    }

    boolean isWorthWaitingFor(Line line, Node node) {
        return line.fitsOnceVacated(node)
                && (!hasCaps(line)
                        || (grantWithinCaps(line, node.vacatedLedger()).isPresent()
                                && !hasRoomOnlyBeyondCaps(line, node)));
    }

    private Stream<Node> openNodes(Line line) {
        return state.nodes().all().stream()
                .filter(node -> node.isOpenTo(line.shape().needs()) && line.accepts(node));
    }

    private Stream<Node> worthWaitingFor(Line line) {
        return state.nodes().all().stream().filter(node -> isWorthWaitingFor(line, node));
    }

    /** Then it is the cap that the job waits for, and reserving the room would block other users. */
    boolean hasRoomOnlyBeyondCaps(Line line, Node node) {
        return hasCaps(line)
                && Fit.exists(line.shape().needs(), node.ledger())
                && grantWithinCaps(line, node.ledger()).isEmpty();
    }

    private Optional<Grant> grantWithinCaps(Line line, NodeLedger ledger) {
        Resources needs = line.shape().needs();
        if (!hasCaps(line)) {
            return Fit.find(needs, ledger);
        }
        return Fit.grantsOfEachSize(needs, ledger)
                .filter(grant -> mayTake(line, grant))
                .findFirst();
    }

    /** A later job leaves the claim its room under the cap, or small jobs would starve their user's large one. */
    private boolean mayTake(Line line, Grant grant) {
        long millionths = Holding.gpuMillionths(grant);
        return isWithinCaps(line, millionths)
                && (millionths == 0
                        || claimAhead(line)
                                .map(claim -> isWithinCaps(line, millionths + claim.millionths()))
                                .orElse(true));
    }

    /** The first GPU job of a user with a GPU cap, if it is ahead of the line and can start once there is room. */
    Optional<Claim> claimAhead(Line line) {
        Caps caps = state.accounts().capsOf(line.user());
        if (!caps.limitGpus()) {
            return Optional.empty();
        }
        Ranking ranking = state.ranking();
        Ranking.Ranked own = ranking.rank(line.first());
        QueueWalk walk = state.queue().walkOf(line.user(), ranking);
        for (Line other = walk.best();
                other != null && ranking.rank(other.first()).compareTo(own) < 0;
                other = walk.best()) {
            long least = leastGpuMillionths(other, openNodes(other));
            if (least > 0 && caps.neverAllow(other.shape().tasksAtOnce(), least).isEmpty()) {
                return Optional.of(
                        new Claim(other.first().job(), least * other.shape().tasksAtOnce()));
            }
            walk.skip();
        }
        return Optional.empty();
    }

    /** The least that each task can be counted as on enough of these nodes, or 0 if they are too few. */
    static long leastGpuMillionths(Line line, Stream<Node> nodes) {
        return nodes.flatMapToLong(node -> Fit.grantsOfEachSize(line.shape().needs(), node.idleLedger())
                        .mapToLong(Holding::gpuMillionths)
                        .min()
                        .stream())
                .sorted()
                .skip(line.shape().tasksAtOnce() - 1L)
                .findFirst()
                .orElse(0);
    }

    /** A share by memory or slot differs in size by card, so a cap may allow it on some and not on others. */
    boolean capsMayChooseCards(Line line) {
        Resources needs = line.shape().needs();
        return needs.getGpuCount() > 0 && needs.getGpuShareMillionths() == 0 && hasCaps(line);
    }

    private boolean hasCaps(Line line) {
        return state.accounts().hasCaps(line.user());
    }
}
