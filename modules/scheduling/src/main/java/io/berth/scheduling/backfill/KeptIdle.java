package io.berth.scheduling.backfill;

import io.berth.scheduling.placement.Node;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The nodes where one round turned away a job that fits. The next must come back to them. */
public final class KeptIdle {
    private final Set<Node> all = new LinkedHashSet<>();

    /** Those where the reservation was not the only cause, or that have changed since. */
    private final Set<Node> inDoubt = new HashSet<>();

    private @Nullable Reservation reservation;

    public Set<Node> all() {
        return all;
    }

    public void addFor(Reservation cause, Node node) {
        reservation = cause;
        all.add(node);
    }

    public void addForCaps(Node node) {
        all.add(node);
        inDoubt.add(node);
    }

    public void onChange(Node node) {
        if (all.contains(node)) {
            inDoubt.add(node);
        }
    }

    /** Whether the later reservation would again turn away every job that was tried on the node. */
    public boolean isStillKeptBy(Reservation later, Node node) {
        return reservation != null
                && all.contains(node)
                && !inDoubt.contains(node)
                && later.refusesAllThat(reservation);
    }
}
