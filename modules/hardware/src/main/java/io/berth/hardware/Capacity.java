package io.berth.hardware;

import io.berth.config.Settings;
import io.berth.config.Sizes;

/**
 * The CPUs and memory that a node offers.
 *
 * @param cpuOrigin a phrase that says where the number comes from, unless it is simply the machine's; likewise for memory
 */
public record Capacity(double cpus, String cpuOrigin, int memoryMb, String memoryOrigin) {
    private static final String CONFIGURED = "as configured";

    static Capacity of(Settings settings, int machineCpus, long machineMemoryMb, ContainerLimits limits) {
        int allowedCpus = Math.min(machineCpus, limits.affinity().orElse(machineCpus));
        // With less than one, a job that names no number of CPUs could never start.
        double quota = Math.max(1, Math.floor(limits.cpuQuota().orElse(machineCpus) * 1000) / 1000);
        double cpus = Math.min(allowedCpus, quota);
        String cpuLimit =
                (quota < allowedCpus ? "a cgroup" : "the CPU affinity") + " allows this much of " + machineCpus;

        long memoryMb = Math.min(machineMemoryMb, limits.memoryMb().orElse(machineMemoryMb));
        String memoryLimit = "a cgroup allows this much of " + Sizes.formatMebibytes(machineMemoryMb);
        return new Capacity(
                settings.cpus().orElse(cpus),
                settings.cpus().isPresent() ? CONFIGURED : cpus < machineCpus ? cpuLimit : "",
                Math.toIntExact(settings.memoryMb().orElse(memoryMb)),
                settings.memoryMb().isPresent() ? CONFIGURED : memoryMb < machineMemoryMb ? memoryLimit : "");
    }
}
