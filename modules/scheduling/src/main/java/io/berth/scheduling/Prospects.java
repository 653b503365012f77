package io.berth.scheduling;

import io.berth.api.records.Grant;
import io.berth.api.records.Resources;
import io.berth.scheduling.backfill.Reservation;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeLedger;
import io.berth.scheduling.queue.Line;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What stands between a line's first job and a node. The dispatcher and the explanations ask the same questions here. */
final class Prospects {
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
                .filter(admitted -> isWithinCaps(line, Holding.gpuMillionths(admitted)));
    }

    /** A quick no. The size of a share by memory or slot is known only on a card. */
    boolean isSurelyCapped(Line line) {
        Resources needs = line.shape().needs();
        return !isWithinCaps(line, (long) needs.getGpuCount() * needs.getGpuShareMillionths());
    }

    boolean isWithinCaps(Line line, long millionthsEach) {
        return state.accounts()
                .capsOf(line.user())
                .allow(state.accounts().of(line.user()), line.shape().tasksAtOnce(), millionthsEach);
    }

    /** Whether the job lacks nothing but room, which is what entitles it to a reservation. */
    boolean isOnlyBusy(Line line) {
        int tasks = line.shape().tasksAtOnce();
        return worthWaitingFor(line).limit(tasks).count() == tasks;
    }

    List<Node> nodesWorthWaitingFor(Line line) {
        return worthWaitingFor(line).toList();
    }

    Reservation reserve(Line line) {
        return Reservation.make(line.first(), nodesWorthWaitingFor(line), state.now());
    }

    private Stream<Node> worthWaitingFor(Line line) {
        Resources needs = line.shape().needs();
        return state.nodes().all().stream()
                .filter(node -> node.isOpenTo(needs) && line.accepts(node))
                .filter(node -> grantWithinCaps(line, node.idleLedger()).isPresent())
                .filter(node -> !hasRoomOnlyBeyondCaps(line, node));
    }

    /** Then it is the cap that the job waits for, and reserving the room would block other users. */
    private boolean hasRoomOnlyBeyondCaps(Line line, Node node) {
        return hasCaps(line)
                && Fit.find(line.shape().needs(), node.ledger()).isPresent()
                && grantWithinCaps(line, node.ledger()).isEmpty();
    }

    private Optional<Grant> grantWithinCaps(Line line, NodeLedger ledger) {
        Resources needs = line.shape().needs();
        if (!hasCaps(line)) {
            return Fit.find(needs, ledger);
        }
        return Fit.grantsOfEachSize(needs, ledger)
                .filter(grant -> isWithinCaps(line, Holding.gpuMillionths(grant)))
                .findFirst();
    }

    private boolean hasCaps(Line line) {
        return state.accounts().capsOf(line.user()).exist();
    }
}
