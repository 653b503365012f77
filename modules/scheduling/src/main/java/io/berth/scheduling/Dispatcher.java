package io.berth.scheduling;

import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.Placer;
import io.berth.scheduling.placement.Placer.Placement;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.Shape;
import io.berth.scheduling.queue.Ticket;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/**
 * Starts every task that fits, in queue order.
 *
 * <p>After a round no waiting job fits anywhere. So the next round need only try new lines on every node, and the
 * other lines on the nodes that have gained room since.
 */
final class Dispatcher {
    private final ClusterState state;
    private final Lifecycle lifecycle;

    Dispatcher(ClusterState state, Lifecycle lifecycle) {
        this.state = state;
        this.lifecycle = lifecycle;
    }

    void startWhatFits(long now) {
        Set<Node> roomier = state.roomierNodes();
        List<Line> untriedLines = state.queue().takeUntried();
        Set<Line> untried = new HashSet<>(untriedLines);

        Ticket position = null;
        while (anyRoomIn(roomier)) {
            Line line = state.queue().lineAfter(position);
            if (line == null) {
                break;
            }
            boolean everywhere = untried.contains(line) || line.shape().tasksAtOnce() > 1;
            if (!startFirst(line, everywhere ? state.nodes() : roomier, now)) {
                position = line.first();
                untried.remove(line);
            }
        }
        roomier.clear();

        TreeMap<Ticket, Line> remaining = new TreeMap<>(Ticket.ORDER);
        untried.stream().filter(line -> !line.isEmpty()).forEach(line -> remaining.put(line.first(), line));
        while (!remaining.isEmpty()) {
            Line line = remaining.pollFirstEntry().getValue();
            if (startFirst(line, state.nodes(), now) && !line.isEmpty()) {
                remaining.put(line.first(), line);
            }
        }
    }

    private boolean anyRoomIn(Set<Node> nodes) {
        nodes.removeIf(node -> !node.takesWork() || !state.queue().anyMayFit(node.ledger()));
        return !nodes.isEmpty();
    }

    private boolean startFirst(Line line, Collection<Node> nodes, long now) {
        Shape shape = line.shape();
        List<Placement> placements = Placer.place(shape.needs(), shape.tasksAtOnce(), nodes, line::accepts);
        Job job = state.liveJob(line.first().job());
        placements.forEach(placement -> lifecycle.start(job, placement, now));
        return !placements.isEmpty();
    }
}
