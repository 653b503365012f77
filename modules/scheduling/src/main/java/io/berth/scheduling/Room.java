package io.berth.scheduling;

import com.google.common.collect.Lists;
import io.berth.scheduling.backfill.Leeway;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Kind;
import io.berth.scheduling.queue.Line;
import io.berth.scheduling.queue.WaitQueue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The nodes where a line that was tried before may now start. It serves one round, during which they only fill. */
final class Room {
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
            return leeway.mayAllow(line.kind().needs(), line.shape().longestRunMs())
                    && line.kind().fits(node);
        }
    }

    private final WaitQueue queue;

    /** One that is known to take nothing is dropped from the end. */
    private final List<Place> places = new ArrayList<>();

    /** The places after each position are known not to take the kind. */
    private final Map<Kind, Integer> lastPositions = new HashMap<>();

    Room(WaitQueue queue, Collection<Node> nodes) {
        this.queue = queue;
        nodes.forEach(node -> places.add(new Place(node)));
    }

    List<Node> nodes() {
        return Lists.transform(places, place -> place.node);
    }

    /** Narrows each node to its leeway, and drops those that have none. */
    void narrow(Function<Node, Optional<Leeway>> leeways) {
        for (Iterator<Place> each = places.iterator(); each.hasNext(); ) {
            Place place = each.next();
            leeways.apply(place.node).ifPresentOrElse(leeway -> place.leeway = leeway, each::remove);
        }
        lastPositions.clear();
    }

    boolean mayTakeAny() {
        while (!places.isEmpty()) {
            Place last = places.get(places.size() - 1);
            if (queue.anyKindSmallEnough(last.node, last::mayTake)) {
                return true;
            }
            places.remove(places.size() - 1);
        }
        return false;
    }

    boolean mayTake(Line line) {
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

    /** The lines that it may take, unless they are so many that a walk through the queue would soon meet one. */
    Optional<Set<Line>> fewLines() {
        if (places.size() > HANDFUL) {
            return Optional.empty();
        }
        double most = Math.sqrt(queue.lineCount());
        Set<Line> few = new LinkedHashSet<>();
        for (Place place : places) {
            if (queue.anyKindSmallEnough(place.node, kind -> place.mayTake(kind) && collect(kind, place, few, most))) {
                return Optional.empty();
            }
        }
        return Optional.of(few);
    }

    /** Returns whether there are too many. */
    private static boolean collect(Kind kind, Place place, Set<Line> few, double most) {
        for (Line line : kind.lines()) {
            if (place.leeway.mayAllow(kind.needs(), line.shape().longestRunMs())
                    && few.add(line)
                    && few.size() > most) {
                return true;
            }
        }
        return false;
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
