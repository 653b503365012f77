package io.berth.scheduling;

import static java.util.Objects.requireNonNull;

import io.berth.api.records.Grant;
import io.berth.scheduling.backfill.KeptIdle;
import io.berth.scheduling.backfill.Leeway;
import io.berth.scheduling.backfill.Reservation;
import io.berth.scheduling.backfill.Room;
import io.berth.scheduling.backfill.SoonestNodes;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.Placer;
import io.berth.scheduling.placement.Placer.Placement;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.QueueWalk;
import io.berth.scheduling.queue.Shape;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One pass through the queue. The first job that lacks only room gets a reservation, and those behind it start where
 * they cannot delay it. A line whose kind fits nowhere is passed over without being ranked.
 */
final class Round {
    /** With more nodes than this, the index finds the best one sooner than a look at each. */
    private static final int MOST_NODES_COMPARED = 64;

    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Prospects prospects;
    private final Room room;
    private final Set<Line> untried;
    private final KeptIdle keptBefore;
    private final KeptIdle keptIdle = new KeptIdle();
    private @Nullable Line blocked;

    /** Worked out only if a job behind the blocked one may fit somewhere. */
    private @Nullable Reservation reservation;

    private boolean backfilled;

    Round(ClusterState state, Lifecycle lifecycle, Room room, Set<Line> untried, KeptIdle keptBefore) {
        this.state = state;
        this.lifecycle = lifecycle;
        this.prospects = new Prospects(state);
        this.room = room;
        this.untried = untried;
        this.keptBefore = keptBefore;
    }

    KeptIdle keptIdle() {
        return keptIdle;
    }

    boolean hasBackfilled() {
        return backfilled;
    }

    void run() {
        untried.removeIf(prospects::isHopeless);
        if (!anyMayStart()) {
            return;
        }
        QueueWalk walk = state.queue().walk(state.ranking());
        startUntilOneIsBlocked(walk);
        if (blocked != null) {
            backfill(walk);
        }
    }

    private void startUntilOneIsBlocked(QueueWalk walk) {
        for (Line line = walk.best(this::mayLead); line != null; line = walk.best(this::mayLead)) {
            if (mayFit(line) && startFirst(line)) {
                if (!anyMayStart()) {
                    return;
                }
            } else {
                skip(walk, line);
                if (prospects.isOnlyBusy(line)) {
                    blocked = line;
                    return;
                }
            }
        }
    }

    private void backfill(QueueWalk walk) {
        room.narrow(this::leewayOn);
        untried.forEach(walk::include);
        boolean started = true;
        while (started && anyMayStart()) {
            started = startBest(walk);
        }
    }

    /** Empty if it is already known that nothing can start there. */
    private Optional<Leeway> leewayOn(Node node) {
        if (!reservation().nodes().contains(node)) {
            return Optional.of(Leeway.ALL);
        }
        keptIdle.addFor(reservation(), node);
        return keptBefore.isStillKeptBy(reservation(), node)
                ? Optional.empty()
                : Optional.of(reservation().leewayOn(node, state.now()));
    }

    /** Returns false if nothing more can start. */
    private boolean startBest(QueueWalk walk) {
        walk.limitGpus(room.mostGpuMillionths());
        for (Line line = walk.best(this::mayBackfill); line != null; line = walk.best(this::mayBackfill)) {
            if (startFirst(line)) {
                return true;
            }
            skip(walk, line);
        }
        return false;
    }

    private boolean anyMayStart() {
        return room.mayTakeAny() || !untried.isEmpty();
    }

    private boolean mayLead(Line line) {
        return !prospects.isHopeless(line) && !prospects.isSurelyCapped(line);
    }

    private boolean mayBackfill(Line line) {
        return line != blocked && mayFit(line) && !prospects.isSurelyCapped(line);
    }

    private boolean mayFit(Line line) {
        return room.mayTake(line) || untried.contains(line);
    }

    private void skip(QueueWalk walk, Line line) {
        walk.skip();
        untried.remove(line);
    }

    private boolean startFirst(Line line) {
        Shape shape = line.shape();
        Placer placer = new Placer(state.packing(), shape.needs(), shape.tasksAtOnce(), new OffersTo(line));
        List<Placement> placements = untried.contains(line)
                        || shape.tasksAtOnce() > 1
                        || room.nodes().size() > MOST_NODES_COMPARED
                ? placer.placeAnywhere(state.nodes().index())
                : placer.placeAmong(room.nodes());
        if (placements.isEmpty()) {
            return false;
        }
        lifecycle.start(state.liveJob(line.first().job()), placements);
        for (Placement placement : placements) {
            keptBefore.onChange(placement.node());
            keptIdle.onChange(placement.node());
        }
        if (line.isEmpty()) {
            untried.remove(line);
        }
        backfilled |= blocked != null || !keptIdle.all().isEmpty();
        return true;
    }

    private Reservation reservation() {
        if (reservation == null) {
            Line line = requireNonNull(blocked);
            reservation = new SoonestNodes(line.first(), state.now())
                    .in(state.nodes().index(), node -> prospects.isWorthWaitingFor(line, node));
        }
        return reservation;
    }

    private final class OffersTo implements Placer.Offers {
        private final Line line;

        OffersTo(Line line) {
            this.line = line;
        }

        @Override
        public boolean isPreferred(Node node) {
            return line.prefers(node);
        }

        @Override
        public Optional<Grant> grant(Node node) {
            Optional<Grant> grant = prospects.grantNow(line, node);
            if (grant.isEmpty() && prospects.hasRoomOnlyBeyondCaps(line, node)) {
                keptIdle.addForCaps(node);
            }
            return grant;
        }

        @Override
        public Optional<Grant> admit(Node node, Grant grant) {
            if (blocked == null) {
                return Optional.of(grant);
            }
            Optional<Grant> harmless = prospects.grantBehind(reservation(), line, node, grant);
            if (harmless.isEmpty() && prospects.capsMayChooseCards(line)) {
                keptIdle.addForCaps(node);
            } else if (harmless.isEmpty()) {
                keptIdle.addFor(reservation(), node);
            }
            return harmless;
        }
    }
}
