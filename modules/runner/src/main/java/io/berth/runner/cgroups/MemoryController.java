package io.berth.runner.cgroups;

import java.util.OptionalLong;

/** The memory files of one cgroup, which the two versions name differently. */
sealed interface MemoryController {
    static MemoryController of(Cgroup cgroup) {
        return cgroup.has(Cgroup.Feature.UNIFIED) ? new Version2(cgroup) : new Version1(cgroup);
    }

    /** With swap, where the kernel accounts for that. Returns false if it refused. */
    boolean cap(long bytes);

    Reading read();

    /** With the cache. Empty before Linux 5.19, in version 2. */
    OptionalLong peakBytes();

    /** The kernel also counts the kills that came of a limit further up, or of the machine's own memory. */
    boolean killedAtOwnLimit();

    /**
     * One look at the cgroup.
     *
     * @param heldBytes what the kernel cannot just drop: the heap, shared memory and what is swapped out
     * @param cacheBytes of files that were read or written
     * @param peakBytes of both together, if the kernel keeps it
     */
    record Reading(long heldBytes, long cacheBytes, OptionalLong peakBytes) {}

    record Version2(Cgroup cgroup) implements MemoryController {
        @Override
        public boolean cap(long bytes) {
            // Before Linux 4.19 the kernel kills one process, and the supervisor the rest.
            cgroup.write("memory.oom.group", 1);
            return cgroup.write("memory.max", bytes)
                    && (!cgroup.has(Cgroup.Feature.SWAP) || cgroup.write("memory.swap.max", 0));
        }

        @Override
        public Reading read() {
            Cgroup.Counters stat = cgroup.counters("memory.stat");
            long swapped = Math.max(0, cgroup.number("memory.swap.current").orElse(0) - stat.get("swapcached"));
            return new Reading(
                    stat.get("anon") + stat.get("shmem") + swapped, stat.get("file") - stat.get("shmem"), peakBytes());
        }

        @Override
        public OptionalLong peakBytes() {
            return cgroup.number("memory.peak");
        }

        @Override
        public boolean killedAtOwnLimit() {
            Cgroup.Counters events = cgroup.counters("memory.events");
            return events.get("oom_kill") > 0
                    && cgroup.number("memory.max").isPresent()
                    // Unlike the other, this file leaves out the limits that the job has set beneath its own.
                    && (cgroup.read("memory.events.local").isEmpty() ? events : cgroup.counters("memory.events.local"))
                                    .get("oom")
                            > 0;
        }
    }

    record Version1(Cgroup cgroup) implements MemoryController {
        /** The charge that fails may be of a huge page. */
        private static final long LAST_CHARGE_BYTES = 2 << 20;

        @Override
        public boolean cap(long bytes) {
            // A parent that has turned the killer off passes that on, and the job would hang at its limit.
            cgroup.write("memory.oom_control", 0);
            return cgroup.write("memory.limit_in_bytes", bytes)
                    && (!cgroup.has(Cgroup.Feature.SWAP) || cgroup.write("memory.memsw.limit_in_bytes", bytes));
        }

        @Override
        public Reading read() {
            Cgroup.Counters stat = cgroup.counters("memory.stat");
            long shared = stat.get("total_shmem");
            return new Reading(
                    stat.get("total_rss") + shared + stat.get("total_swap"),
                    stat.get("total_cache") - shared,
                    peakBytes());
        }

        @Override
        public boolean killedAtOwnLimit() {
            return cgroup.counters("memory.oom_control").get("oom_kill") > 0
                    && peakBytes().orElse(0) + LAST_CHARGE_BYTES
                            >= cgroup.number("memory.limit_in_bytes").orElse(Long.MAX_VALUE);
        }

        @Override
        public OptionalLong peakBytes() {
            return cgroup.number(
                    cgroup.has(Cgroup.Feature.SWAP) ? "memory.memsw.max_usage_in_bytes" : "memory.max_usage_in_bytes");
        }
    }
}
