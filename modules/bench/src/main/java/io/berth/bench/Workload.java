package io.berth.bench;

import io.berth.api.Units;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * Jobs that queue for one kind of resource on equal nodes. Each would fit the idle cluster.
 *
 * @param jobs by time of arrival, and in the order given where that is the same
 * @param droppedJobs how many more the file had, which its format's rules leave out
 */
record Workload(Unit unit, int nodes, int unitsPerNode, List<TraceJob> jobs, int droppedJobs) {
    enum Unit {
        CPU,
        GPU
    }

    Workload {
        jobs = jobs.stream()
                .sorted(Comparator.comparingLong(TraceJob::submitMs))
                .toList();
    }

    List<NodeHardware> machines() {
        NodeHardware machine = switch (unit) {
            case CPU -> new NodeHardware(unitsPerNode * Units.WHOLE_CPU, 0, 0, "");
            case GPU -> new NodeHardware(0, 0, unitsPerNode, "GPU");
        };
        return Collections.nCopies(nodes, machine);
    }
}
