package io.berth.scheduling;

import static java.util.Objects.requireNonNull;

import io.berth.api.records.NodeRecord;
import io.berth.scheduling.placement.Node;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The cluster's nodes, and which of them have changed in a way that matters. */
final class Nodes {
    private final Map<String, Node> byName = new TreeMap<>();
    private final Set<Node> roomier = new LinkedHashSet<>();
    private final Set<Node> unpublished = new LinkedHashSet<>();
    private final Set<Node> blocked = new LinkedHashSet<>();
    private final Set<Node> pilots = new LinkedHashSet<>();
    private boolean stopping;

    @Nullable
    Node find(String name) {
        return byName.get(name);
    }

    Node get(String name) {
        return requireNonNull(byName.get(name), () -> "no node " + name);
    }

    Collection<Node> all() {
        return byName.values();
    }

    Collection<Node> pilots() {
        return pilots;
    }

    boolean areClosed() {
        return stopping;
    }

    Node install(NodeRecord offer) {
        Node node = byName.computeIfAbsent(offer.getName(), name -> new Node(offer));
        node.changeOffer(offer);
        if (node.isPilot()) {
            pilots.add(node);
        }
        if (stopping) {
            node.onClusterStopping();
        }
        markRoomier(node);
        return node;
    }

    void remove(Node node) {
        byName.remove(node.name());
        List.of(roomier, unpublished, blocked, pilots).forEach(nodes -> nodes.remove(node));
    }

    /** Closes every node, and any that joins later. */
    void closeAll() {
        stopping = true;
        all().forEach(Node::onClusterStopping);
        unpublished.addAll(all());
    }

    /** It may now fit a job that it did not fit before. */
    void markRoomier(Node node) {
        roomier.add(node);
        unpublished.add(node);
    }

    void markChanged(Node node) {
        unpublished.add(node);
    }

    void markBlocked(Node node) {
        blocked.add(node);
        markRoomier(node);
    }

    Set<Node> takeRoomier() {
        return take(roomier);
    }

    Set<Node> takeUnpublished() {
        return take(unpublished);
    }

    void liftBlocks(long now) {
        for (Node node : List.copyOf(blocked)) {
            if (node.breaker().blockedUntil() <= now) {
                node.breaker().lift();
                blocked.remove(node);
                markRoomier(node);
            }
        }
    }

    long nextLift() {
        return blocked.stream()
                .mapToLong(node -> node.breaker().blockedUntil())
                .min()
                .orElse(Job.NEVER);
    }

    private static Set<Node> take(Set<Node> nodes) {
        Set<Node> taken = new LinkedHashSet<>(nodes);
        nodes.clear();
        return taken;
    }
}
