package io.berth.scheduling;

import com.google.common.base.Suppliers;
import io.berth.api.records.Grant;
import io.berth.scheduling.backfill.Reservation;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.Placer;
import io.berth.scheduling.placement.Placer.Placement;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.QueueWalk;
import io.berth.scheduling.queue.Shape;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Starts tasks in queue order. The first job that lacks only room gets a reservation, and those behind it start where
 * they cannot delay it.
 *
 * <p>After a round no waiting job fits anywhere, except on the nodes where the reservation turned one away. So the next
 * round need only try new lines on every node, and the other lines on those nodes and the ones that have gained room.
 */
final class Dispatcher {
    /** Age and fading usage change the order slowly, and with no event. */
    private static final long ORDER_HOLDS_FOR_MS = 1000;

    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Prospects prospects;
    private final Placer placer;
    private final Set<Node> keptIdle = new LinkedHashSet<>();
    private long lastRoundTime;

    Dispatcher(ClusterState state, Lifecycle lifecycle) {
        this.state = state;
        this.lifecycle = lifecycle;
        this.prospects = new Prospects(state);
        this.placer = new Placer(state.packing());
    }

    void startWhatFits() {
        Set<Node> roomier = state.nodes().takeRoomier();
        Set<Line> untried = state.queue().takeUntried();
        boolean reordered =
                state.queue().takeReordered() || Math.abs(state.now() - lastRoundTime) >= ORDER_HOLDS_FOR_MS;
        if (roomier.isEmpty() && untried.isEmpty() && !reordered) {
            return;
        }
        lastRoundTime = state.now();
        Round round = runRound(roomier, untried);
        // A start behind the blocked job can cost it its place, or its user their cap, and so void its reservation.
        while (round.backfilled && !keptIdle.isEmpty()) {
            round = runRound(new LinkedHashSet<>(), new LinkedHashSet<>());
        }
    }

    private Round runRound(Set<Node> roomier, Set<Line> untried) {
        keptIdle.stream()
                .filter(node -> state.nodes().find(node.name()) == node)
                .forEach(roomier::add);
        keptIdle.clear();
        Round round = new Round(roomier, untried);
        round.run();
        return round;
    }

    private final class Round {
        private final Set<Node> roomier;
        private final Set<Line> untried;

        /** Worked out only if a job behind the blocked one fits somewhere. */
        private @Nullable Supplier<Reservation> reservation;

        private boolean backfilled;

        Round(Set<Node> roomier, Set<Line> untried) {
            this.roomier = roomier;
            this.untried = untried;
        }

        void run() {
            if (!anyRoom() && untried.isEmpty()) {
                return;
            }
            QueueWalk everyone = state.queue().walk(state.ranking());
            boolean more = true;
            while (more && (anyRoom() || (reservation == null && !untried.isEmpty()))) {
                more = tryBest(everyone);
            }
            QueueWalk newcomers = QueueWalk.over(untried, state.ranking());
            while (more) {
                more = tryBest(newcomers);
            }
        }

        private boolean anyRoom() {
            roomier.removeIf(node -> !node.takesWork() || !state.queue().anyMayFit(node.ledger()));
            return !roomier.isEmpty();
        }

        /** Returns false if the walk is over. */
        private boolean tryBest(QueueWalk walk) {
            Line line = walk.best();
            if (line == null) {
                return false;
            }
            boolean capped = prospects.isSurelyCapped(line);
            if (capped || !startFirst(line)) {
                walk.skip();
                untried.remove(line);
                if (!capped && reservation == null && prospects.isOnlyBusy(line)) {
                    reserveFor(line);
                }
            } else if (line.isEmpty()) {
                untried.remove(line);
            }
            return true;
        }

        private void reserveFor(Line line) {
            reservation = Suppliers.memoize(() -> prospects.reserve(line));
        }

        private boolean startFirst(Line line) {
            Shape shape = line.shape();
            Collection<Node> nodes = untried.contains(line) || shape.tasksAtOnce() > 1
                    ? state.nodes().all()
                    : roomier;
            List<Placement> placements =
                    placer.place(shape.needs(), shape.tasksAtOnce(), nodes, node -> offer(line, node), line::prefers);
            Job job = state.liveJob(line.first().job());
            if (!placements.isEmpty()) {
                lifecycle.start(job, placements);
            }
            backfilled |= (reservation != null || !keptIdle.isEmpty()) && !placements.isEmpty();
            return !placements.isEmpty();
        }

        private Optional<Grant> offer(Line line, Node node) {
            Optional<Grant> grant = prospects.grantNow(line, node);
            if (grant.isEmpty() && prospects.hasRoomOnlyBeyondCaps(line, node)) {
                keptIdle.add(node);
            }
            if (grant.isEmpty() || reservation == null) {
                return grant;
            }
            Optional<Grant> harmless = prospects.grantBehind(reservation.get(), line, node, grant.get());
            if (harmless.isEmpty()) {
                keptIdle.add(node);
            }
            return harmless;
        }
    }
}
