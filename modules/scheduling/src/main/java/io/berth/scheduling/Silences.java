package io.berth.scheduling;

import static java.util.Objects.requireNonNull;

import io.berth.api.Text;
import io.berth.config.Durations;
import io.berth.scheduling.placement.Node;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Closes a node that has stopped reporting, and gives up its attempts after {@code node_timeout}. */
final class Silences {
    private static final long UNREACHABLE_AFTER_MS = 10_000;

    private final ClusterState state;
    private final Outcomes outcomes;
    private final long lostAfterMs;
    private final long unreachableAfterMs;

    // Each holds the listening clock's time of the node's last report, oldest first.
    private final Map<Node, Long> talking = new LinkedHashMap<>();
    private final Map<Node, Long> silent = new LinkedHashMap<>();

    Silences(ClusterState state, Outcomes outcomes) {
        this.state = state;
        this.outcomes = outcomes;
        this.lostAfterMs = state.policy().nodeTimeout().toMillis();
        this.unreachableAfterMs = Math.min(UNREACHABLE_AFTER_MS, lostAfterMs);
        state.nodes().all().forEach(node -> talking.put(node, 0L));
    }

    void onHeard(Node node) {
        forget(node);
        talking.put(node, state.listenedMs());
    }

    void forget(Node node) {
        talking.remove(node);
        silent.remove(node);
    }

    void judge() {
        while (remainingMs(talking, unreachableAfterMs) <= 0) {
            Node node = talking.keySet().iterator().next();
            long heard = requireNonNull(talking.remove(node));
            silent.put(node, heard);
            node.fallSilent(state.now() - (state.listenedMs() - heard));
            state.nodes().markRoomier(node);
        }
        while (remainingMs(silent, lostAfterMs) <= 0) {
            Node node = silent.keySet().iterator().next();
            silent.remove(node);
            node.giveUp();
            state.gangDeadlines().onNodesChanged();
            outcomes.writeOff(
                    node, "it was silent for " + Durations.format(state.policy().nodeTimeout()));
        }
    }

    /** For each job that runs on a silent node, a sentence on how long that is waited for. */
    Map<Long, String> reasonsByJob() {
        Map<Long, String> reasons = new HashMap<>();
        silent.forEach((node, heard) -> {
            long since = state.now() - (state.listenedMs() - heard);
            String reason = node.name() + " has been silent since " + Text.time(since) + ", and is waited for until "
                    + Text.time(since + lostAfterMs) + " (node_timeout); what ran there then counts as lost";
            node.ledger().attempts().forEach(attempt -> reasons.putIfAbsent(attempt.getJob(), reason));
        });
        return reasons;
    }

    long nextTime() {
        long remainingMs = Math.min(remainingMs(talking, unreachableAfterMs), remainingMs(silent, lostAfterMs));
        return remainingMs == Job.NEVER || state.listening().isStopped()
                ? Job.NEVER
                : state.now() + Math.min(remainingMs, ListeningClock.TICK_MS);
    }

    private long remainingMs(Map<Node, Long> nodes, long limitMs) {
        return nodes.isEmpty() ? Job.NEVER : nodes.values().iterator().next() + limitMs - state.listenedMs();
    }
}
