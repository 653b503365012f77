package io.berth.scheduling.placement;

import static java.util.Objects.requireNonNull;

import io.berth.api.records.NodeRecord;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The cluster's nodes, and which of them have changed in a way that matters. */
public final class Nodes {
    private final Map<String, Node> byName = new HashMap<>();
    private final Map<String, Node> inOrder = new TreeMap<>();
    private final NodeIndex index = new NodeIndex();
    private Set<Node> roomier = new LinkedHashSet<>();
    private Set<Node> unpublished = new LinkedHashSet<>();
    private final Set<Node> blocked = new LinkedHashSet<>();
    private final Set<Node> pilots = new LinkedHashSet<>();
    private boolean stopping;

    public @Nullable Node find(String name) {
        return byName.get(name);
    }

    public Node get(String name) {
        return requireNonNull(byName.get(name), () -> "no node " + name);
    }

    public Collection<Node> all() {
        return inOrder.values();
    }

    public NodeIndex index() {
        return index;
    }

    public Collection<Node> pilots() {
        return pilots;
    }

    public boolean areClosed() {
        return stopping;
    }

    public Node install(NodeRecord offer) {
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

    public void remove(Node node) {
        byName.remove(node.name());
        inOrder.remove(node.name());
        index.remove(node);
        List.of(roomier, unpublished, blocked, pilots).forEach(nodes -> nodes.remove(node));
    }

    /** Closes every node, and any that joins later. */
    public void closeAll() {
        stopping = true;
        all().forEach(Node::onClusterStopping);
        all().forEach(this::markChanged);
    }

    /** It may now fit a job that it did not fit before. */
    public void markRoomier(Node node) {
        roomier.add(node);
        markChanged(node);
    }

    public void markChanged(Node node) {
        unpublished.add(node);
        index.onChange(node);
    }

    public void markBlocked(Node node) {
        blocked.add(node);
        markRoomier(node);
    }

    public Set<Node> takeRoomier() {
        Set<Node> taken = roomier;
        roomier = new LinkedHashSet<>();
        return taken;
    }

    public Set<Node> takeUnpublished() {
        Set<Node> taken = unpublished;
        unpublished = new LinkedHashSet<>();
        return taken;
    }

    public void liftBlocks(long now) {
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

    public long nextLift() {
        return blocked.isEmpty()
                ? Long.MAX_VALUE
                : blocked.stream()
                        .mapToLong(node -> node.breaker().blockedUntil())
                        .min()
                        .orElseThrow();
    }
}
