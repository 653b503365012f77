package io.berth.hardware;

import java.util.Optional;

/** One way to learn of a machine's GPUs. Called by one thread at a time. */
interface GpuProbe {
    /** The subject of its clauses, such as "nvidia-smi". */
    String name();

    /** A clause that says why it does not apply here now, such as "is not on the PATH". Starts no process. */
    Optional<String> absence();

    /** Blocks. */
    Reading read() throws ProbeException;

    /** Whether it gives the cards the same ids as the probe that is tried before it, and so may serve if that fails. */
    default boolean isSubstitute() {
        return false;
    }
}
