package io.berth.bench;

import static java.util.stream.Collectors.joining;

import io.berth.api.records.JobSpec;
import io.berth.api.records.Resources;
import java.util.List;

/**
 * A job of the packing experiment.
 *
 * @param gpuShareMillionths of each of its GPUs
 * @param gpuModels those that will do; empty is any
 */
record Pod(int cpuMillis, int memoryMb, int gpus, int gpuShareMillionths, List<String> gpuModels) {
    long gpuMillionths() {
        return (long) gpus * gpuShareMillionths;
    }

    JobSpec spec() {
        return JobSpec.newBuilder()
                .setTaskCount(1)
                .setRequirement(requirement())
                .setResources(Resources.newBuilder()
                        .setCpuMillis(cpuMillis)
                        .setMemoryMb(memoryMb)
                        .setGpuCount(gpus)
                        .setGpuShareMillionths(gpuShareMillionths))
                .build();
    }

    private String requirement() {
        return gpuModels.stream()
                .map(model -> "'" + model + "' in ad.gpu_models")
                .collect(joining(" || "));
    }
}
