package io.berth.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.IntStream;

/**
 * The baseline, which shares no code with the core: no job starts before one that arrived earlier, and each takes the
 * fullest nodes that have room.
 */
final class FirstComeFirstServed {
    private record Hold(long endMs, int node, int width) {}

    private final int[] free;
    private final Queue<Hold> holds = new PriorityQueue<>(Comparator.comparingLong(Hold::endMs));
    private long nowMs;

    private FirstComeFirstServed(Workload workload) {
        free = new int[workload.nodes()];
        Arrays.fill(free, workload.unitsPerNode());
    }

    static List<Run> of(Workload workload) {
        FirstComeFirstServed cluster = new FirstComeFirstServed(workload);
        List<Run> runs = new ArrayList<>();
        workload.jobs().forEach(job -> runs.add(cluster.start(job)));
        return runs;
    }

    private Run start(TraceJob job) {
        advanceTo(Math.max(nowMs, job.submitMs()));
        List<Integer> nodes = bestFit(job);
        while (nodes.size() < job.nodes()) {
            advanceTo(holds.element().endMs());
            nodes = bestFit(job);
        }
        Run run = new Run(job, nowMs);
        for (int node : nodes) {
            free[node] -= job.width();
            holds.add(new Hold(run.endMs(), node, job.width()));
        }
        return run;
    }

    private List<Integer> bestFit(TraceJob job) {
        return IntStream.range(0, free.length)
                .filter(node -> free[node] >= job.width())
                .boxed()
                .sorted(Comparator.comparingInt(node -> free[node]))
                .limit(job.nodes())
                .toList();
    }

    private void advanceTo(long timeMs) {
        nowMs = timeMs;
        while (!holds.isEmpty() && holds.element().endMs() <= nowMs) {
            Hold ended = holds.remove();
            free[ended.node()] += ended.width();
        }
    }
}
