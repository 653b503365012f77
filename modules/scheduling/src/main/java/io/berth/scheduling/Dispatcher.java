package io.berth.scheduling;

import io.berth.scheduling.backfill.KeptIdle;
import io.berth.scheduling.backfill.Room;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Line;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Starts tasks in queue order, a {@link Round} at a time.
 *
 * <p>After a round no waiting job fits anywhere, except on the nodes where the reservation turned one away. So the next
 * round need only try new lines on every node, and the other lines on those nodes and the ones that have gained room.
 */
final class Dispatcher {
    /** Age and fading usage change the order slowly, and with no event. */
    private static final long ORDER_HOLDS_FOR_MS = 1000;

    private final ClusterState state;
    private final Lifecycle lifecycle;
    private KeptIdle keptIdle = new KeptIdle();
    private long lastRoundTime;

    Dispatcher(ClusterState state, Lifecycle lifecycle) {
        this.state = state;
        this.lifecycle = lifecycle;
    }

    void startWhatFits() {
        Set<Node> roomier = state.nodes().takeRoomier();
        Set<Line> untried = state.queue().takeUntried();
        boolean reordered =
                state.queue().takeReordered() || Math.abs(state.now() - lastRoundTime) >= ORDER_HOLDS_FOR_MS;
        if (roomier.isEmpty() && untried.isEmpty() && !reordered) {
            return;
        }
        if (state.now() < lastRoundTime) {
            // The clock was set back, so a job that would have ended too late may now end in time.
            keptIdle.all().forEach(keptIdle::onChange);
        }
        lastRoundTime = state.now();
        boolean backfilled = runRound(roomier, untried);
        // A start behind the blocked job can cost it its place, or its user their cap, and so void its reservation.
        while (backfilled && !keptIdle.all().isEmpty()) {
            backfilled = runRound(new LinkedHashSet<>(), new LinkedHashSet<>());
        }
    }

    private boolean runRound(Set<Node> roomier, Set<Line> untried) {
        roomier.forEach(keptIdle::onChange);
        for (Node node : keptIdle.all()) {
            if (state.nodes().find(node.name()) == node) {
                roomier.add(node);
            }
        }
        Round round = new Round(state, lifecycle, new Room(state.queue(), roomier), untried, keptIdle);
        round.run();
        keptIdle = round.keptIdle();
        return round.hasBackfilled();
    }
}
