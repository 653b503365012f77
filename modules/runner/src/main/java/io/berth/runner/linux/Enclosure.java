package io.berth.runner.linux;

import io.berth.runner.cgroups.AttemptCgroup;
import io.berth.runner.posix.PosixSpawn;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The way of an attempt's first process into its cgroup. It belongs to the thread that starts the attempt. */
final class Enclosure implements PosixSpawn.Gatekeeper {
    private final Gates gates;
    private final AttemptCgroup cgroup;
    /** Written by the keeper of the gates, whom closing a gate waits for. */
    private @Nullable ProcessStat enclosed;

    Enclosure(Gates gates, AttemptCgroup cgroup) {
        this.gates = gates;
        this.cgroup = cgroup;
    }

    @Override
    public Optional<Gates.Gate> gate() {
        return cgroup.exists() ? gates.make(this::encloseAtGate) : Optional.empty();
    }

    /** Returns the process's birth. One that passed no gate is moved late, and what it has forked by then is only tracked. */
    long onStarted(int pid) {
        if (enclosed != null && enclosed.pid() == pid) {
            return enclosed.birth();
        }
        cgroup.add(pid);
        return ProcFs.stat(pid).map(ProcessStat::birth).orElse(0L);
    }

    private void encloseAtGate(ProcessStat child) {
        enclosed = child;
        cgroup.add(child.pid());
    }
}
