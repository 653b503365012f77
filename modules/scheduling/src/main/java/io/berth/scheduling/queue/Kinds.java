package io.berth.scheduling.queue;

import io.berth.api.records.Resources;
import io.berth.scheduling.placement.Fit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.NodeLedger;
import io.berth.scheduling.requirement.Requirement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The kinds of the waiting lines, by size, so that a node is compared only with those that are small enough. */
final class Kinds {
    private record Key(Resources needs, Requirement requirement) {
        Key(Shape shape) {
            this(shape.needs(), shape.requirement());
        }
    }

    private record Size(long gpuMillionths, int cpuMillis) {
        static final Comparator<Size> ORDER =
                Comparator.comparingLong(Size::gpuMillionths).thenComparingInt(Size::cpuMillis);

        Size(Resources needs) {
            this(Fit.leastGpuMillionths(needs), needs.getCpuMillis());
        }
    }

    private final Map<Key, Kind> byKey = new HashMap<>();

    /** Within a size, by memory. */
    private final SortedMap<Size, SortedMap<Integer, Set<Kind>>> bySize = new TreeMap<>(Size.ORDER);

    Line open(Ticket first) {
        Shape shape = first.shape();
        Kind kind = byKey.computeIfAbsent(new Key(shape), key -> new Kind(shape));
        if (!kind.hasLines()) {
            bySize.computeIfAbsent(new Size(shape.needs()), size -> new TreeMap<>())
                    .computeIfAbsent(shape.needs().getMemoryMb(), memory -> new LinkedHashSet<>())
                    .add(kind);
        }
        Line line = new Line(first, kind);
        kind.add(line);
        return line;
    }

    void close(Line line) {
        Kind kind = line.kind();
        Resources needs = line.shape().needs();
        kind.remove(line);
        if (!kind.hasLines()) {
            byKey.remove(new Key(line.shape()));
            bySize.computeIfPresent(new Size(needs), (size, byMemory) -> {
                byMemory.computeIfPresent(needs.getMemoryMb(), (memory, kinds) -> {
                    kinds.remove(kind);
                    return kinds.isEmpty() ? null : kinds;
                });
                return byMemory.isEmpty() ? null : byMemory;
            });
        }
    }

    /** Shows the test each kind that is small enough for the node, until one passes it. Returns whether one did. */
    boolean anySmallEnough(Node node, Predicate<Kind> test) {
        NodeLedger ledger = node.ledger();
        if (!node.takesWork() || ledger.freeTasks() == 0) {
            return false;
        }
        for (Map.Entry<Size, SortedMap<Integer, Set<Kind>>> sized : bySize.entrySet()) {
            if (sized.getKey().gpuMillionths() > ledger.freeGpuMillionths()) {
                break;
            }
            if (sized.getKey().cpuMillis() <= ledger.freeCpuMillis() && anySmallEnough(sized.getValue(), node, test)) {
                return true;
            }
        }
        return false;
    }

    private static boolean anySmallEnough(SortedMap<Integer, Set<Kind>> byMemory, Node node, Predicate<Kind> test) {
        for (Map.Entry<Integer, Set<Kind>> kinds : byMemory.entrySet()) {
            if (kinds.getKey() > node.ledger().freeMemoryMb()) {
                break;
            }
            for (Kind kind : kinds.getValue()) {
                if (test.test(kind)) {
                    return true;
                }
            }
        }
        return false;
    }
}
