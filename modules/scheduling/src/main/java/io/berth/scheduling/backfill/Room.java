package io.berth.scheduling.backfill;

import com.google.common.collect.Lists;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Kind;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.WaitQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The nodes where a line that was tried before may now start. It serves one round, during which they only fill. */
public final class Room {
    /** With no more nodes than this, asking each is quicker than any bookkeeping. */
    private static final int HANDFUL = 8;

    private static final class Place {
        final Node node;
        Leeway leeway = Leeway.ALL;

        Place(Node node) {
            this.node = node;
        }

        boolean mayTake(Kind kind) {
            return leeway.mayAllow(kind.needs(), kind.shortestRunMs()) && kind.fits(node);
        }

        boolean mayTake(Line line) {
            return leeway.mayAllow(line.kind().needs(), line.longestRunMs())
                    && line.kind().fits(node);
        }
    }

    private final WaitQueue queue;

    /** Those that take nothing are dropped; while there are many, only from the end. */
    private final List<Place> places = new ArrayList<>();

    /** The places after each position are known not to take the kind. */
    private final Map<Kind, Integer> lastPositions = new HashMap<>();

    public Room(WaitQueue queue, Collection<Node> nodes) {
        this.queue = queue;
        nodes.forEach(node -> places.add(new Place(node)));
    }

    public List<Node> nodes() {
        return Lists.transform(places, place -> place.node);
    }

    /** Narrows each node to its leeway, and drops those that have none. */
    public void narrow(Function<Node, Optional<Leeway>> leeways) {
        for (Iterator<Place> each = places.iterator(); each.hasNext(); ) {
            Place place = each.next();
            leeways.apply(place.node).ifPresentOrElse(leeway -> place.leeway = leeway, each::remove);
        }
        lastPositions.clear();
    }

    public boolean mayTakeAny() {
        while (places.size() > HANDFUL && takesNothing(places.get(places.size() - 1))) {
            places.remove(places.size() - 1);
        }
        if (places.size() <= HANDFUL) {
            places.removeIf(this::takesNothing);
        }
        return !places.isEmpty();
    }

    public boolean mayTake(Line line) {
        if (places.size() > HANDFUL) {
            return lastPositionFor(line.kind()) >= 0;
        }
        for (Place place : places) {
            if (place.mayTake(line)) {
                return true;
            }
        }
        return false;
    }

    /** No node has more GPU free. */
    public long mostGpuMillionths() {
        if (places.size() > HANDFUL) {
            return Long.MAX_VALUE;
        }
        long most = 0;
        for (Place place : places) {
            most = Math.max(most, place.node.ledger().freeGpuMillionths());
        }
        return most;
    }

    private boolean takesNothing(Place place) {
        return !queue.anyKindSmallEnough(place.node, place::mayTake);
    }

    private int lastPositionFor(Kind kind) {
        int position = Math.min(places.size() - 1, lastPositions.getOrDefault(kind, places.size()));
        while (position >= 0 && !places.get(position).mayTake(kind)) {
            position--;
        }
        lastPositions.put(kind, position);
        return position;
    }
}
