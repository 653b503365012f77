package io.berth.runner.cgroups;

/** A share of the CPUs while they are contended. It never keeps a job from using idle ones. */
final class CpuWeight {
    /** So that a job of no CPUs is slowed and not starved. */
    private static final long MIN_MILLIS = 100;

    /** One CPU weighs as much as one busy process beside the cgroup. */
    private static final long SHARES_PER_CPU = 1024;

    private static final long MAX_SHARES = 262_144;

    /** Version 2 has a narrow range, which at this rate tells a tenth of a CPU from 500. */
    private static final long WEIGHT_PER_CPU = 20;

    private static final long MAX_WEIGHT = 10_000;

    private CpuWeight() {}

    static long countedMillis(int grantedMillis) {
        return Math.max(MIN_MILLIS, Integer.toUnsignedLong(grantedMillis));
    }

    static boolean set(Cgroup cgroup, long cpuMillis) {
        return cgroup.has(Cgroup.Feature.UNIFIED)
                ? cgroup.write("cpu.weight", Math.min(cpuMillis * WEIGHT_PER_CPU / 1000, MAX_WEIGHT))
                : cgroup.write("cpu.shares", Math.min(cpuMillis * SHARES_PER_CPU / 1000, MAX_SHARES));
    }
}
