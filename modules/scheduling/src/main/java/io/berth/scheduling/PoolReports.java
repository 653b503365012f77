package io.berth.scheduling;

import io.berth.api.bus.PoolDemand;
import io.berth.api.bus.PoolReport;
import io.berth.api.v1.Pilot;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.pools.KnownPool;
import io.berth.scheduling.pools.Pools;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps the cluster's nodes in step with what the pools say of their pilots, and answers each pool's report. */
final class PoolReports {
    private final ClusterState state;
    private final NodeRegistry registry;
    private final Set<String> asking = new LinkedHashSet<>();
    private final Map<String, PoolDemand> demands = new HashMap<>();

    PoolReports(ClusterState state, NodeRegistry registry) {
        this.state = state;
        this.registry = registry;
    }

    void hear(PoolReport report) {
        String name = report.getPool().getName();
        List<Node> nodes = state.nodes().pilots().stream()
                .filter(node -> node.ledger().offer().getPilot().getPool().equals(name))
                .toList();
        KnownPool known = state.pools().find(name);
        // After a failover, the name goes back to the node that has pilots.
        if (known == null && nodes.stream().anyMatch(node -> !node.id().startsWith(report.getNodeId() + "/"))) {
            throw Pools.taken(report, "another node");
        }
        if (known != null) {
            nodes.stream().filter(Node::hasRunAJob).map(Node::name).forEach(known.futilePilots()::onRanAJob);
        }
        if (state.pools().hear(report, state.listenedMs())) {
            state.onPoolsChanged();
        }
        nodes.stream()
                .filter(node -> !state.pools().lists(node.ledger().offer()))
                .forEach(registry::retire);
        asking.add(name);
    }

    /** Removes the pilots that are lost and whose pool is too, since nobody else would. */
    void judge() {
        if (state.pools().judge(state.listenedMs(), state.policy().nodeTimeout().toMillis())) {
            state.onPoolsChanged();
            demands.keySet().removeIf(name -> state.pools().find(name) == null);
        }
        if (state.nodes().pilots().isEmpty()) {
            return;
        }
        state.nodes().pilots().stream()
                .filter(node ->
                        node.isLost() && !state.pools().lists(node.ledger().offer()))
                .toList()
                .forEach(registry::retire);
    }

    /** Call it when all that fits has been started. */
    void answer() {
        for (String name : asking) {
            KnownPool pool = state.pools().find(name);
            if (pool != null) {
                demands.put(
                        name,
                        new PilotDemand(state, pool)
                                .find()
                                .addAllLost(lost(pool))
                                .build());
            }
        }
        asking.clear();
    }

    PoolDemand demandOf(String pool) {
        return demands.getOrDefault(pool, PoolDemand.getDefaultInstance());
    }

    long nextTime() {
        return state.pools().all().isEmpty() || state.listening().isStopped()
                ? Job.NEVER
                : state.now() + ListeningClock.TICK_MS;
    }

    /** Also those that were let in and have never reported. */
    private List<String> lost(KnownPool pool) {
        return pool.pilots().stream()
                .filter(pilot -> {
                    Node node = state.nodes().find(pilot.getName());
                    return node == null
                            ? pool.hasHad(pilot, state.policy().nodeTimeout().toMillis())
                            : node.isLost();
                })
                .map(Pilot::getName)
                .toList();
    }
}
