package io.berth.scheduling.placement;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The nodes that take work, grouped and sorted by a key. One that has changed is filed anew when that is next needed. */
final class Filing<K extends Comparable<K>> {
    private static final Comparator<Node> BY_NAME = Comparator.comparing(Node::name);

    private final Function<NodeLedger, K> keyOf;
    private final NavigableMap<K, SortedSet<Node>> byKey = new TreeMap<>();
    private final Map<Node, K> keys = new HashMap<>();
    private final Set<Node> changed = new LinkedHashSet<>();

    Filing(Function<NodeLedger, K> keyOf, Collection<Node> nodes) {
        this.keyOf = keyOf;
        changed.addAll(nodes);
    }

    void onChange(Node node) {
        changed.add(node);
    }

    void remove(Node node) {
        changed.remove(node);
        file(node, null);
    }

    /** Each group is by name. */
    NavigableMap<K, SortedSet<Node>> groups() {
        for (Iterator<Node> nodes = changed.iterator(); nodes.hasNext(); nodes.remove()) {
            Node node = nodes.next();
            file(node, node.takesWork() ? keyOf.apply(node.ledger()) : null);
        }
        return byKey;
    }

    private void file(Node node, @Nullable K key) {
        K before = key == null ? keys.remove(node) : keys.put(node, key);
        if (before != null && key != null && before.compareTo(key) == 0) {
            return;
        }
        if (before != null) {
            byKey.computeIfPresent(before, (same, group) -> group.remove(node) && group.isEmpty() ? null : group);
        }
        if (key != null) {
            byKey.computeIfAbsent(key, first -> new TreeSet<>(BY_NAME)).add(node);
        }
    }
}
