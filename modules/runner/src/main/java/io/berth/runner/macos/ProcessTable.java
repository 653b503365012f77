package io.berth.runner.macos;

import io.berth.runner.posix.Member;
import java.util.List;
import java.util.Optional;

/** What the system tells about processes, any of which may have gone by the time that it is asked. */
interface ProcessTable {
    /**
     * One process.
     *
     * @param birth with the pid, it names a process for good
     * @param running false for a zombie
     * @param caughtSignals bit 0 is signal 1
     */
    record Row(int pid, int parent, int group, long birth, boolean running, int caughtSignals) implements Member {}

    /** Its time includes that of the children that it has collected. */
    record Use(long cpuMillis, long memoryBytes) {}

    List<Row> all();

    /** Any thread may call this one. */
    Optional<Row> find(int pid);

    /** The attempt's mark in its environment: "" if it has none, and empty if that cannot be told just now. */
    Optional<String> mark(int pid);

    /** The name of its executable, or "". */
    String program(int pid);

    Optional<Use> use(int pid);
}
