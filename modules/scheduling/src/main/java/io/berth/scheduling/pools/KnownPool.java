package io.berth.scheduling.pools;

import static java.util.Objects.requireNonNull;

import io.berth.api.bus.PoolReport;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.NodeSample;
import io.berth.api.v1.Pilot;
import io.berth.api.v1.Pool;
import io.berth.api.v1.PoolState;
import io.berth.scheduling.explain.Misfit;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Line;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A pool as its node last reported it. Times are those of the leader's listening clock. */
public final class KnownPool {
    private final Map<String, Long> firstListedTimes = new HashMap<>();
    private final Map<String, Long> joinTimes = new HashMap<>();
    private final FutilePilots futilePilots = new FutilePilots();
    private PoolReport report = PoolReport.getDefaultInstance();
    private List<Node> templates = List.of();
    private long heardTime;
    private boolean silent;

    public String name() {
        return report.getPool().getName();
    }

    String nodeId() {
        return report.getNodeId();
    }

    public Pool view() {
        Pool pool = report.getPool();
        return silent
                ? pool.toBuilder()
                        .setState(PoolState.SILENT)
                        .setReason("its node " + pool.getNode() + " has stopped reporting")
                        .build()
                : pool;
    }

    public PoolState state() {
        return silent ? PoolState.SILENT : report.getPool().getState();
    }

    public int maxWorkers() {
        return report.getPool().getMaxWorkers();
    }

    /** One that is leaving still takes up a place. */
    public int room() {
        return Math.max(0, maxWorkers() - report.getPool().getPilotsCount());
    }

    /** Those that have not left. */
    public List<Pilot> pilots() {
        return report.getPool().getPilotsList().stream()
                .filter(pilot -> pilot.getStage() != Pilot.Stage.LEAVING)
                .toList();
    }

    public boolean lists(NodeRecord pilot) {
        return firstListedTimes.containsKey(pilot.getName()) && pilot.getId().equals(nodeId() + "/" + pilot.getName());
    }

    public long firstListedTime(Pilot pilot) {
        return requireNonNull(firstListedTimes.get(pilot.getName()));
    }

    /** Whether the pool let the pilot in at least that long before its last report. */
    public boolean hasHad(Pilot pilot, long durationMs) {
        return heardTime - joinTimes.getOrDefault(pilot.getName(), heardTime) >= durationMs;
    }

    /** Idle nodes that stand for what a new pilot may be. */
    public List<Node> templates() {
        return templates;
    }

    /** Whether a new pilot could run the line's jobs, if they would have it. */
    public boolean matches(Line line) {
        return maxWorkers() > 0 && Misfit.matching(line, templates).findAny().isPresent();
    }

    /** What a new pilot that takes the line's jobs now would be. */
    public Optional<Node> templateFor(Line line) {
        return maxWorkers() > 0 ? Misfit.capable(line, templates).findFirst() : Optional.empty();
    }

    public FutilePilots futilePilots() {
        return futilePilots;
    }

    long heardTime() {
        return heardTime;
    }

    void fallSilent() {
        silent = true;
    }

    /** Returns whether the pool may now suit other jobs than before. */
    boolean hear(PoolReport latest, long time) {
        boolean changed = state() != latest.getPool().getState()
                || maxWorkers() != latest.getPool().getMaxWorkers();
        if (!latest.getTemplatesList().equals(report.getTemplatesList())
                || latest.getPilotSeconds() != report.getPilotSeconds()) {
            templates = IntStream.range(0, latest.getTemplatesCount())
                    .mapToObj(index -> template(latest, index))
                    .toList();
            changed = true;
        }
        if (hasStartedOver(latest)) {
            futilePilots.forgive();
        }
        report = latest;
        heardTime = time;
        silent = false;
        futilePilots.hear(pilots(), time);
        Set<String> names = pilots().stream().map(Pilot::getName).collect(Collectors.toSet());
        firstListedTimes.keySet().retainAll(names);
        names.forEach(name -> firstListedTimes.putIfAbsent(name, time));
        joinTimes.keySet().retainAll(names);
        pilots().stream()
                .filter(pilot -> pilot.getStage() == Pilot.Stage.JOINED)
                .forEach(pilot -> joinTimes.putIfAbsent(pilot.getName(), time));
        return changed;
    }

    /** It was resumed or has other settings. Merely seeing one more kind of machine does not count. */
    private boolean hasStartedOver(PoolReport latest) {
        return latest.getTemplatesCount() < report.getTemplatesCount()
                || Collections.disjoint(latest.getTemplatesList(), report.getTemplatesList())
                || latest.getPilotSeconds() != report.getPilotSeconds();
    }

    private static Node template(PoolReport report, int index) {
        // With a space, which no real node's name has.
        String name = report.getPool().getName() + " " + index;
        NodeRecord offer =
                report.getTemplates(index).toBuilder().setName(name).setId(name).build();
        NodeSample.Builder sample = NodeSample.newBuilder().setAvailableMemoryMb(offer.getMemoryMb());
        if (report.hasPilotSeconds()) {
            sample.setSecondsLeft(report.getPilotSeconds());
        }
        Node node = new Node(offer);
        node.hear(WorkerReport.newBuilder().setSample(sample).build());
        return node;
    }
}
