package io.berth.runner.linux;

import io.berth.api.records.Exit;
import io.berth.api.v1.Enforcement;
import io.berth.runner.cgroups.AttemptCgroup;
import io.berth.runner.cgroups.NodeCgroups;
import io.berth.runner.cgroups.SpareCgroups;
import io.berth.runner.logs.AttemptFiles;
import io.berth.runner.os.CallerTree;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Processes;
import io.berth.runner.os.StartException;
import io.berth.runner.os.Starts;
import io.berth.runner.posix.Errno;
import io.berth.runner.posix.LibC;
import io.berth.runner.posix.OpenLogs;
import io.berth.runner.posix.PosixCommand;
import io.berth.runner.posix.PosixSpawn;
import io.berth.runner.posix.ProgramSearch;
import io.berth.runner.posix.Reaped;
import io.berth.runner.posix.Warning;
import io.berth.runner.wire.HoldState;
import io.berth.runner.wire.ProcessSpec;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * The supervisor as a child subreaper. It reaps every child of the process, so nothing else in this JVM may start one:
 * a {@code ProcessBuilder} would lose its exit statuses.
 */
final class LinuxProcesses implements Processes {

    private static final Enforcement WITHOUT_CGROUPS =
            Enforcement.newBuilder().setMemory("watch").setKill("tracking").build();

    private final PosixSpawn posix;
    private final Path directory;
    private final Gates gates;
    private final CpuTimes cpuTimes = new CpuTimes();
    private final Orphans orphans = new Orphans();
    private final Semaphore spawned = new Semaphore(0);

    private volatile NodeCgroups cgroups = NodeCgroups.NONE;
    private final SpareCgroups spares = new SpareCgroups();
    private boolean swept;

    LinuxProcesses(PosixSpawn posix, Path directory) {
        this.posix = posix;
        this.directory = directory;
        this.gates = new Gates(directory);
    }

    @Override
    public void useCgroups(boolean allowed, Consumer<String> remarks) {
        cgroups = allowed ? NodeCgroups.prepare(directory, remarks) : NodeCgroups.NONE;
        spares.use(cgroups);
        if (allowed && !swept) {
            // Only once, since later an empty cgroup may be that of an attempt which is starting.
            cgroups.sweep();
            swept = true;
        }
    }

    @Override
    public Enforcement enforcement() {
        return cgroups.enforcement(WITHOUT_CGROUPS);
    }

    @Override
    public List<String> cgroupsOf(ProcessSpec spec, String mark) {
        return spec.hasHere() ? List.of() : spares.promise(spec, mark);
    }

    @Override
    public void tidy() {
        spares.removeAll();
        gates.removeIdle();
    }

    @Override
    public Outcome start(ProcessSpec spec, String mark) {
        Outcome outcome = Starts.inItsDirectoryOrAnother(spec, PosixCommand.needsFallback(spec), (fallBack, note) -> {
            Warning.requireKnown(spec.getWarningSignal());
            if (spec.hasHere()) {
                return hold(spec, mark);
            }
            // Before the logs, or the folders made for an output could supply a directory that is missing.
            PosixCommand command = fallBack ? PosixCommand.ofFallback(spec, mark) : PosixCommand.of(spec, mark);
            return new Started(spawn(command, spec, mark), note);
        });
        spares.settle(mark);
        return outcome;
    }

    @Override
    public CallerTree adoptHeld(int pid, long birth, String mark, HoldState state) {
        return new HeldTree(pid, birth, mark, state);
    }

    @Override
    public ProcessTree adopt(int pid, long birth, String mark) {
        return adopt(pid, birth, mark, List.of());
    }

    @Override
    public ProcessTree adopt(int pid, long birth, String mark, List<String> directories) {
        return AdoptedTree.find(pid, birth, mark, AttemptCgroup.at(directories));
    }

    @Override
    public void awaitExit() throws InterruptedException {
        spawned.drainPermits();
        int result = LinuxCalls.waitid(
                LinuxCalls.P_ALL, 0, new byte[LinuxCalls.SIGINFO_BYTES], LinuxCalls.WEXITED | LinuxCalls.WNOWAIT);
        if (Errno.of(result) == Errno.ECHILD) {
            spawned.acquire();
        }
    }

    @Override
    public Map<Integer, Exit> reap() {
        Map<Integer, Exit> exits = new LinkedHashMap<>();
        for (Optional<Reaped> next = Reaped.any(); next.isPresent(); next = Reaped.any()) {
            Reaped child = next.get();
            orphans.onReaped(child.pid());
            cpuTimes.onReaped(child.pid(), child.cpuMillis());
            exits.put(child.pid(), child.exit());
        }
        return exits;
    }

    @Override
    public void killStrays() {
        Parentage parentage = Parentage.now();
        Map<Integer, ProcessStat> strays = new LinkedHashMap<>();
        orphans.list(parentage).forEach(orphan -> parentage.collect(orphan.stat(), strays));
        strays.keySet().forEach(pid -> LibC.kill(pid, LibC.SIGKILL));
    }

    private ProcessTree spawn(PosixCommand command, ProcessSpec spec, String mark) throws StartException {
        AttemptCgroup cgroup = spares.take(spec, mark);
        try (OpenLogs logs = OpenLogs.create(AttemptFiles.withOutputsIn(command.directory(), spec))) {
            long startNanos = System.nanoTime();
            Enclosure enclosure = new Enclosure(gates, cgroup);
            int pid = new ProgramSearch(posix, command, logs, enclosure).start();
            LinuxTree tree = new SpawnedTree(pid, enclosure.onStarted(pid), mark, cgroup, orphans, cpuTimes);
            cpuTimes.follow(tree, startNanos);
            spawned.release();
            return tree;
        } catch (StartException e) {
            cgroup.remove();
            throw e;
        }
    }

    private static Held hold(ProcessSpec spec, String mark) throws StartException {
        HeldTree tree = HeldTree.of(spec.getHere(), mark);
        // They stay empty. Without them the logs would seem to have expired.
        OpenLogs.create(spec).close();
        return new Held(
                tree,
                spec.getArgvList(),
                PosixCommand.environment(spec.getEnvironmentList(), spec.getDirectory(), mark),
                spec.getNote());
    }
}
