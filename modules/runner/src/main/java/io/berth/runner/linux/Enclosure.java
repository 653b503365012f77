package io.berth.runner.linux;

import io.berth.runner.cgroups.AttemptCgroup;
import io.berth.runner.posix.PosixSpawn;
import java.util.Optional;

/** The way of an attempt's first process into its cgroup. It belongs to the thread that starts the attempt. */
final class Enclosure implements PosixSpawn.Gatekeeper {
    private final Gates gates;
    private final AttemptCgroup cgroup;
    /** Written by the keeper of the gates, whom closing a gate waits for. */
    private int enclosedPid;

    Enclosure(Gates gates, AttemptCgroup cgroup) {
        this.gates = gates;
        this.cgroup = cgroup;
    }

    @Override
    public Optional<Gates.Gate> gate() {
        return cgroup.exists() ? gates.make(this::enclose) : Optional.empty();
    }

    /** A process that passed no gate is moved late, and what it has forked by then is only tracked. */
    void enclose(int pid) {
        if (pid != enclosedPid) {
            enclosedPid = pid;
            cgroup.add(pid);
        }
    }
}
