package io.berth.bench;

import io.berth.api.Units;
import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;

/**
 * A job that arrives, runs and ends. Only the simulator knows its run time; the core is told the walltime.
 *
 * @param walltimeMs 0 is none
 * @param nodes more than one makes a gang
 * @param width the CPUs or GPUs, whichever the workload counts, that it takes on each node
 */
record TraceJob(long submitMs, long runMs, long walltimeMs, String user, int nodes, int width) {
    JobSpec spec(Workload.Unit unit) {
        Resources.Builder resources = switch (unit) {
            case CPU -> Resources.newBuilder().setCpuMillis(width * Units.WHOLE_CPU);
            case GPU -> Resources.newBuilder().setGpuCount(width).setGpuShareMillionths(Units.WHOLE_GPU);
        };
        return JobSpec.newBuilder()
                .setResources(resources)
                .setTaskCount(nodes)
                .setGang(nodes > 1)
                .build();
    }
}
