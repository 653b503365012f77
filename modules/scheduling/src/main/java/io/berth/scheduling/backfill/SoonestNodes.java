package io.berth.scheduling.backfill;

import io.berth.api.records.Resources;
import io.berth.scheduling.placement.Earliest;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeIndex;
import io.berth.scheduling.placement.Shortlist;
import io.berth.scheduling.queue.Ticket;
import java.util.Collection;
import java.util.Map;
import java.util.SortedSet;
import java.util.function.Predicate;

/** Finds the nodes where a blocked job can start soonest, and among equals those where the fewest attempts must end. */
public final class SoonestNodes {
    private static final int UNKNOWN = -1;

    private final class Option implements Comparable<Option> {
        final Node node;
        final long opening;
        private int distance;

        Option(Node node, long opening, int distance) {
            this.node = node;
            this.opening = opening;
            this.distance = distance;
        }

        @Override
        public int compareTo(Option other) {
            if (this == other || opening != other.opening) {
                return Long.compare(opening, other.opening);
            }
            int byDistance = Integer.compare(distance(), other.distance());
            return byDistance != 0 ? byDistance : node.name().compareTo(other.node.name());
        }

        /** Worked out only to break a tie. */
        private int distance() {
            if (distance == UNKNOWN) {
                distance = new Slack(needs, node.ledger()).distance();
            }
            return distance;
        }
    }

    private final Ticket ticket;
    private final Resources needs;
    private final long now;
    private final Shortlist<Option> soonest;

    /** Use it once. There must be as many candidates as the job needs, and it must fit each if that were vacated. */
    public SoonestNodes(Ticket ticket, long now) {
        this.ticket = ticket;
        this.needs = ticket.shape().needs();
        this.now = now;
        this.soonest = new Shortlist<>(ticket.shape().tasksAtOnce());
    }

    public Reservation among(Collection<Node> candidates) {
        candidates.forEach(this::consider);
        return reservation();
    }

    /** The same for a job that has just failed to start, without a visit to every node. */
    public Reservation in(NodeIndex index, Predicate<Node> isCandidate) {
        // Only a gang can be blocked though some candidates have room.
        if (ticket.shape().tasksAtOnce() > 1) {
            for (SortedSet<Node> alike : index.alikeWithRoomFor(needs)) {
                if (Fit.exists(needs, alike.first().ledger())) {
                    alike.stream().filter(isCandidate).forEach(this::consider);
                }
            }
        }
        for (Map.Entry<Earliest, SortedSet<Node>> group :
                index.byEarliestFor(needs).entrySet()) {
            Earliest earliest = group.getKey();
            for (Node node : group.getValue()) {
                // Overdue attempts all count as ending now, so among them the index's order says nothing.
                if (earliest.time() > now
                        && !soonest.wouldTake(new Option(node, earliest.time(), earliest.departures()))) {
                    return reservation();
                }
                if (isCandidate.test(node) && !isSurelyTooLate(node)) {
                    consider(node);
                }
            }
        }
        return reservation();
    }

    private boolean isSurelyTooLate(Node node) {
        return soonest.isFull() && !Opening.mayBeBy(soonest.kept().last().opening, needs, node.ledger());
    }

    private void consider(Node node) {
        soonest.offer(new Option(node, Opening.of(needs, node.ledger(), now), UNKNOWN));
    }

    private Reservation reservation() {
        return new Reservation(
                ticket,
                soonest.kept().stream().map(option -> option.node).toList(),
                soonest.kept().last().opening);
    }
}
