package io.berth.scheduling.jobs;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.scheduling.placement.Node;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The nodes that have turned one job away as unsuitable. A new leader learns them afresh, which costs no retry. */
public final class Exclusions {
    /** Then the node is asked again, so that a fix is noticed. */
    private static final Duration TERM = Duration.ofMinutes(5);

    private record Exclusion(String why, boolean lacksDirectory, long endTime) {}

    /** Few jobs are ever turned away, so the others share empty collections. */
    private Map<String, Exclusion> byKinId = Collections.emptyMap();

    /** This never lapses, or a job whose nodes are free only now and then might never have asked them all. */
    private Set<String> lackingDirectory = Set.of();

    public void add(Node node, Exit exit, long now) {
        long termMs = exit.getUnsuitableMs() > 0 ? exit.getUnsuitableMs() : TERM.toMillis();
        if (byKinId.isEmpty()) {
            byKinId = new LinkedHashMap<>();
        }
        byKinId.put(
                node.kinId(), new Exclusion(Exits.describe(exit, node.name()), exit.getLacksDirectory(), now + termMs));
        if (exit.getLacksDirectory()) {
            if (lackingDirectory.isEmpty()) {
                lackingDirectory = new HashSet<>();
            }
            lackingDirectory.add(node.kinId());
        }
    }

    /** Readmits the nodes where a fresh directory will do. */
    public void forgiveMissingDirectories() {
        byKinId.values().removeIf(Exclusion::lacksDirectory);
    }

    public void lapse(long now) {
        if (!byKinId.isEmpty()) {
            byKinId.values().removeIf(exclusion -> exclusion.endTime() <= now);
        }
    }

    public long nextLapse() {
        return byKinId.isEmpty()
                ? Long.MAX_VALUE
                : byKinId.values().stream().mapToLong(Exclusion::endTime).min().orElseThrow();
    }

    public Set<String> kinIds() {
        return byKinId.isEmpty() ? Set.of() : Set.copyOf(byKinId.keySet());
    }

    public boolean lacksDirectory(Node node) {
        return lackingDirectory.contains(node.kinId());
    }

    public boolean anyLacksDirectory() {
        return !lackingDirectory.isEmpty();
    }

    /** Whether the node will not have the job even in a fresh directory. */
    public boolean refusesOutright(Node node) {
        Exclusion exclusion = byKinId.get(node.kinId());
        return exclusion != null && !exclusion.lacksDirectory();
    }

    /** Clauses such as "did not start on a: ...". */
    public List<String> reasons() {
        return byKinId.values().stream().map(Exclusion::why).toList();
    }
}
