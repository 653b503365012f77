package io.berth.hardware;

/** One way to learn of a machine's GPUs. Called by one thread at a time. */
interface GpuProbe {
    /** May block for a bounded time. A failure is part of the report. */
    GpuReport read();
}
