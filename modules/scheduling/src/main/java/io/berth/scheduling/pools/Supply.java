package io.berth.scheduling.pools;

import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Line;
import java.util.List;

/** The pools whose pilots could run a line's jobs. It describes one moment: do not keep it. */
public final class Supply {
    private final List<KnownPool> matching;

    public Supply(Pools pools, Line line) {
        this.matching = pools.all().stream().filter(pool -> pool.matches(line)).toList();
    }

    /** The most that they can have at once. */
    public int pilots() {
        return matching.stream().mapToInt(KnownPool::maxWorkers).sum();
    }

    /** Whether {@link #pilots} counts this node. */
    public boolean includes(Node node) {
        return matching.stream().anyMatch(pool -> pool.lists(node.ledger().offer()));
    }
}
