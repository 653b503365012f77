package io.berth.bench;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.berth.bench.SimulatedCluster.RunningTask;
import io.berth.config.Policy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.TreeMap;

/** Plays a workload to the core by its timestamps. The core hears all the events of an instant, then decides once. */
final class Replay {
    private record Ending(long timeMs, long job, List<RunningTask> tasks) {}

    private final Workload.Unit unit;
    private final SimulatedCluster cluster;
    private final Queue<TraceJob> arrivals;
    private final Queue<Ending> endings =
            new PriorityQueue<>(Comparator.comparingLong(Ending::timeMs).thenComparingLong(Ending::job));
    private final Map<Long, TraceJob> waiting = new HashMap<>();
    private final List<Run> runs = new ArrayList<>();

    private Replay(Workload workload, Policy policy) {
        unit = workload.unit();
        cluster = new SimulatedCluster(policy, workload.machines());
        arrivals = new ArrayDeque<>(workload.jobs());
    }

    /** A job that still waits when nothing is left to arrive or end has no run. */
    static List<Run> of(Workload workload, Policy policy) {
        Replay replay = new Replay(workload, policy);
        while (!replay.arrivals.isEmpty() || !replay.endings.isEmpty()) {
            replay.playNextInstant();
        }
        return replay.runs;
    }

    private void playNextInstant() {
        long nowMs = Math.min(nextArrivalMs(), nextEndingMs());
        cluster.advanceTo(nowMs);
        while (nextEndingMs() == nowMs) {
            endings.remove().tasks().forEach(cluster::finish);
        }
        while (nextArrivalMs() == nowMs) {
            TraceJob job = arrivals.remove();
            waiting.put(cluster.submit(job.spec(unit), job.user(), job.walltimeMs()), job);
        }
        cluster.decide().stream()
                .collect(groupingBy(RunningTask::job, TreeMap::new, toList()))
                .forEach((id, tasks) -> started(id, tasks, nowMs));
    }

    private void started(long id, List<RunningTask> tasks, long nowMs) {
        TraceJob job = waiting.remove(id);
        if (job == null) {
            throw new IllegalStateException("job " + id + " started twice");
        }
        long nodes = tasks.stream().map(RunningTask::worker).distinct().count();
        checkState(
                tasks.size() == job.nodes() && nodes == job.nodes(),
                "job %s did not start one task on each of %s nodes at once",
                id,
                job.nodes());
        Run run = new Run(job, nowMs);
        runs.add(run);
        endings.add(new Ending(run.endMs(), id, tasks));
    }

    private long nextArrivalMs() {
        return arrivals.isEmpty() ? Long.MAX_VALUE : arrivals.element().submitMs();
    }

    private long nextEndingMs() {
        return endings.isEmpty() ? Long.MAX_VALUE : endings.element().timeMs();
    }
}
