package io.berth.scheduling;

import io.berth.api.Text;
import io.berth.config.Durations;
import io.berth.scheduling.placement.Nodes;
import io.berth.scheduling.pools.Pools;
import io.berth.scheduling.pools.Supply;
import io.berth.scheduling.queue.Line;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * When each queued gang fails for want of nodes. The time runs only while the cluster lacks them: a node that is busy,
 * drained or ailing still counts, as does a pilot that could be started, and one that is lost does not.
 */
final class GangDeadlines {
    record Expiry(Job gang, String reason) {}

    private final Duration timeout;
    private final Nodes nodes;
    private final Pools pools;
    private final Set<Job> queued = new LinkedHashSet<>();
    private final Set<Job> unchecked = new LinkedHashSet<>();
    private final Map<Job, Long> deadlines = new LinkedHashMap<>();

    GangDeadlines(Duration timeout, Nodes nodes, Pools pools) {
        this.pools = pools;
        this.timeout = timeout;
        this.nodes = nodes;
    }

    void onTicketChanged(Job gang) {
        if (gang.ticket == null) {
            queued.remove(gang);
            unchecked.remove(gang);
            deadlines.remove(gang);
        } else if (!timeout.isZero() && queued.add(gang)) {
            unchecked.add(gang);
        }
    }

    void onNodesChanged() {
        unchecked.addAll(queued);
    }

    List<Expiry> expired(long now) {
        check(now);
        return deadlines.isEmpty()
                ? List.of()
                : deadlines.entrySet().stream()
                        .filter(deadline -> deadline.getValue() <= now)
                        .map(deadline -> new Expiry(deadline.getKey(), describe(deadline.getKey())))
                        .toList();
    }

    long nextTime(long now) {
        check(now);
        return deadlines.isEmpty() ? Job.NEVER : Collections.min(deadlines.values());
    }

    boolean lacksNodes(Job gang) {
        return matchingNodes(gang) < gang.tasksAtOnce();
    }

    private void check(long now) {
        for (Job gang : unchecked) {
            if (lacksNodes(gang)) {
                deadlines.putIfAbsent(gang, now + timeout.toMillis());
            } else {
                deadlines.remove(gang);
            }
        }
        unchecked.clear();
    }

    private long matchingNodes(Job gang) {
        Line line = new Line(gang.newTicket());
        // A node that fails a requirement on its free memory may be merely busy.
        boolean mayComeToMatch = line.shape().requirement().readsSamples();
        Supply supply = new Supply(pools, line);
        return supply.pilots()
                + nodes.all().stream()
                        .filter(node ->
                                !supply.includes(node) && !node.isLost() && (mayComeToMatch || line.matches(node)))
                        .filter(node -> node.fitsIfIdle(line.shape().needs()))
                        .limit(gang.tasksAtOnce())
                        .count();
    }

    private String describe(Job gang) {
        return "needs " + Text.count(gang.tasksAtOnce(), "matching node") + ", and the cluster still had "
                + matchingNodes(gang) + " after gang_timeout, which is " + Durations.format(timeout);
    }
}
