package io.berth.scheduling;

import static java.util.Objects.requireNonNull;

import io.berth.api.records.NodeRecord;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeIndex;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The cluster's nodes, and which of them have changed in a way that matters. */
final class Nodes {
    private final Map<String, Node> byName = new HashMap<>();
    private final Map<String, Node> inOrder = new TreeMap<>();
    private final NodeIndex index = new NodeIndex();
    private Set<Node> roomier = new LinkedHashSet<>();
    private Set<Node> unpublished = new LinkedHashSet<>();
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
        return inOrder.values();
    }

    NodeIndex index() {
        return index;
    }

    Collection<Node> pilots() {
        return pilots;
    }

    boolean areClosed() {
        return stopping;
    }

    Node install(NodeRecord offer) {
        Node node = byName.computeIfAbsent(offer.getName(), name -> new Node(offer));
        inOrder.put(node.name(), node);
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
        inOrder.remove(node.name());
        index.remove(node);
        List.of(roomier, unpublished, blocked, pilots).forEach(nodes -> nodes.remove(node));
    }

    /** Closes every node, and any that joins later. */
    void closeAll() {
        stopping = true;
        all().forEach(Node::onClusterStopping);
        all().forEach(this::markChanged);
    }

    /** It may now fit a job that it did not fit before. */
    void markRoomier(Node node) {
        roomier.add(node);
        markChanged(node);
    }

    void markChanged(Node node) {
        unpublished.add(node);
        index.onChange(node);
    }

    void markBlocked(Node node) {
        blocked.add(node);
        markRoomier(node);
    }

    Set<Node> takeRoomier() {
        Set<Node> taken = roomier;
        roomier = new LinkedHashSet<>();
        return taken;
    }

    Set<Node> takeUnpublished() {
        Set<Node> taken = unpublished;
        unpublished = new LinkedHashSet<>();
        return taken;
    }

    void liftBlocks(long now) {
        if (blocked.isEmpty()) {
            return;
        }
        for (Node node : List.copyOf(blocked)) {
            if (node.breaker().blockedUntil() <= now) {
                node.breaker().lift();
                blocked.remove(node);
                markRoomier(node);
            }
        }
    }

    long nextLift() {
        return blocked.isEmpty()
                ? Job.NEVER
                : blocked.stream()
                        .mapToLong(node -> node.breaker().blockedUntil())
                        .min()
                        .orElseThrow();
    }
}
