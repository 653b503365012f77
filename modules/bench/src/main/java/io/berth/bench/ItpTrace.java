package io.berth.bench;

import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.nio.file.Path;

/** Reads the ITP traces of ElasticFlow, whose jobs have GPUs but no users, CPUs or walltimes. */
final class ItpTrace {
    static final int NODES = 16;
    static final int GPUS_PER_NODE = 8;

    private ItpTrace() {}

    static Workload read(Path file, int nodes) {
        return new Workload(Workload.Unit.GPU, nodes, GPUS_PER_NODE, CsvRow.readAll(file, row -> job(row, nodes)), 0);
    }

    /** A gang takes the fewest nodes that hold it, and the same number of GPUs on each, rounded up. */
    private static TraceJob job(CsvRow row, int clusterNodes) {
        Field asked = row.get("num_gpu");
        int gpus = asked.wholeNumber(1, Integer.MAX_VALUE);
        int nodes = IntMath.divide(gpus, GPUS_PER_NODE, RoundingMode.UP);
        if (nodes > clusterNodes) {
            throw asked.isNot("at most the cluster's " + clusterNodes * GPUS_PER_NODE + " GPUs, or more --nodes");
        }
        return new TraceJob(
                row.get("submission_time").millis(),
                row.get("duration").millis(),
                0,
                "user",
                nodes,
                IntMath.divide(gpus, nodes, RoundingMode.UP));
    }
}
