package io.berth.scheduling;

import static io.berth.scheduling.placement.Holding.NO_END;

import com.google.common.math.IntMath;
import io.berth.api.Ids;
import io.berth.api.records.Resources;
import io.berth.scheduling.backfill.Opening;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeLedger;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.Ticket;
import java.math.RoundingMode;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Estimates a start by playing the queue forward in order, each job running to its walltime. Use one for one estimate. */
final class Forecast {
    /** In tasks times nodes. Further back than this an estimate would cost the scheduler more than it is worth. */
    private static final int EFFORT = 20_000;

    private record Slot(Node node, long time) {}

    private final ClusterState state;
    private final Prospects prospects;
    private final Map<Node, NodeLedger> ledgers = new HashMap<>();
    private long time;
    private int bookings;
    private int effort;

    Forecast(ClusterState state, Prospects prospects) {
        this.state = state;
        this.prospects = prospects;
        this.time = state.now();
    }

    OptionalLong startOf(Line line, List<Ticket> ahead) {
        List<Node> targetNodes = prospects.nodesWorthWaitingFor(line);
        for (Ticket ticket : ahead) {
            Line other = state.queue().lineOf(ticket);
            List<Node> nodes = prospects.nodesWorthWaitingFor(other);
            effort += state.nodes().all().size();
            boolean competes = nodes.size() >= other.shape().tasksAtOnce() && !Collections.disjoint(nodes, targetNodes);
            if ((competes && !playAll(state.liveJob(ticket.job()), other, nodes)) || effort > EFFORT) {
                return OptionalLong.empty();
            }
        }
        return play(line, targetNodes, 1) ? OptionalLong.of(time) : OptionalLong.empty();
    }

    /** An array with a limit takes only that many places, and keeps each while its tasks follow one another. */
    private boolean playAll(Job job, Line line, List<Node> nodes) {
        int starts = job.waitingTasks() / line.shape().tasksAtOnce();
        int limit = job.spec().getArray().getMaxRunning();
        int places = limit == 0 ? starts : Math.min(starts, limit - job.runningCount());
        int tasksInARow = limit == 0 ? 1 : IntMath.divide(starts, limit, RoundingMode.CEILING);
        for (int place = 0; place < places; place++) {
            if (!play(line, nodes, tasksInARow)) {
                return false;
            }
        }
        return true;
    }

    /** Returns false if the line's first job has no foreseeable start. */
    private boolean play(Line line, List<Node> nodes, int tasksInARow) {
        Resources needs = line.shape().needs();
        effort += nodes.size();
        List<Slot> slots = nodes.stream()
                .map(node -> new Slot(node, Opening.of(needs, ledgerOf(node), time)))
                .sorted(Comparator.comparingLong(Slot::time))
                .limit(line.shape().tasksAtOnce())
                .toList();
        if (effort > EFFORT
                || slots.size() < line.shape().tasksAtOnce()
                || slots.get(slots.size() - 1).time() == NO_END) {
            return false;
        }
        time = slots.get(slots.size() - 1).time();
        for (Slot slot : slots) {
            NodeLedger ledger = ledgerOf(slot.node()).at(time);
            long endTime = Holding.endOf(time, tasksInARow * line.shape().walltimeMs());
            ledger.reserve(new Holding(
                    Ids.attempt(0, 0, ++bookings), Fit.find(needs, ledger).orElseThrow(), endTime));
            ledgers.put(slot.node(), ledger);
        }
        return true;
    }

    private NodeLedger ledgerOf(Node node) {
        return ledgers.getOrDefault(node, node.ledger());
    }
}
