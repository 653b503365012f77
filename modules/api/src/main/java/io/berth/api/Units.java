package io.berth.api;

/** Fractions of a CPU or GPU are stored as whole numbers, so that sums are exact. */
public final class Units {
    public static final int WHOLE_CPU = 1000;
    public static final int WHOLE_GPU = 1_000_000;

    private Units() {}

    public static double cpus(long millis) {
        return (double) millis / WHOLE_CPU;
    }

    public static double gpus(long millionths) {
        return (double) millionths / WHOLE_GPU;
    }
}
