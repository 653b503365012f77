package io.berth.runner.linux;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.runner.os.CallerTree;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Processes;
import io.berth.runner.os.StartException;
import io.berth.runner.wire.HoldState;
import io.berth.runner.wire.ProcessSpec;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;

/**
 * The supervisor as a child subreaper. It reaps every child of the process, so nothing else in this JVM may start one:
 * a {@code ProcessBuilder} would lose its exit statuses.
 */
final class LinuxProcesses implements Processes {
    private static final int ANY_CHILD = -1;

    private final PosixSpawn posix;
    private final Orphans orphans = new Orphans();
    private final Semaphore spawned = new Semaphore(0);

    LinuxProcesses(PosixSpawn posix) {
        this.posix = posix;
    }

    @Override
    public Outcome start(ProcessSpec spec, String mark) {
        boolean fallBack = Command.needsFallback(spec);
        if (fallBack && !spec.getFallback().getRefusal().isEmpty()) {
            return new Failed(Exits.lacksDirectory(spec.getFallback().getRefusal()), "");
        }
        String note = fallBack ? spec.getFallback().getNote() : spec.getNote();
        try {
            Warning.requireKnown(spec.getWarningSignal());
            if (spec.hasHere()) {
                return hold(spec, mark);
            }
            // Before the logs, or the folders made for an output could supply a directory that is missing.
            Command command = fallBack ? Command.ofFallback(spec, mark) : Command.of(spec, mark);
            return new Started(spawn(command, spec, mark), note);
        } catch (StartException e) {
            return new Failed(e.exit(), note);
        }
    }

    @Override
    public CallerTree adoptHeld(int pid, long birth, String mark, HoldState state) {
        return new HeldTree(pid, birth, mark, state);
    }

    @Override
    public ProcessTree adopt(int pid, long birth, String mark) {
        return AdoptedTree.find(pid, birth, mark);
    }

    @Override
    public void awaitExit() throws InterruptedException {
        spawned.drainPermits();
        int result = LibC.waitid(LibC.P_ALL, 0, new byte[LibC.SIGINFO_BYTES], LibC.WEXITED | LibC.WNOWAIT);
        if (Errno.of(result) == Errno.ECHILD) {
            spawned.acquire();
        }
    }

    @Override
    public Map<Integer, Exit> reap() {
        Map<Integer, Exit> exits = new LinkedHashMap<>();
        int[] status = new int[1];
        while (true) {
            int pid = LibC.waitpid(ANY_CHILD, status, LibC.WNOHANG);
            if (pid <= 0) {
                return exits;
            }
            orphans.onReaped(pid);
            exits.put(pid, decode(status[0]));
        }
    }

    @Override
    public void killStrays() {
        Lineage lineage = Lineage.now();
        Map<Integer, ProcessStat> strays = new LinkedHashMap<>();
        orphans.list(lineage).forEach(orphan -> lineage.collect(orphan.stat(), strays));
        strays.keySet().forEach(pid -> LibC.kill(pid, LibC.SIGKILL));
    }

    private ProcessTree spawn(Command command, ProcessSpec spec, String mark) throws StartException {
        try (OpenLogs logs = OpenLogs.create(spec)) {
            ProcessTree tree = new SpawnedTree(new ProgramSearch(posix, command, logs).start(), mark, orphans);
            spawned.release();
            return tree;
        }
    }

    private static Held hold(ProcessSpec spec, String mark) throws StartException {
        HeldTree tree = HeldTree.of(spec.getHere(), mark);
        // They stay empty. Without them the logs would seem to have expired.
        OpenLogs.create(spec).close();
        return new Held(
                tree,
                spec.getArgvList(),
                Command.environment(spec.getEnvironmentList(), spec.getDirectory(), mark),
                spec.getNote());
    }

    private static Exit decode(int status) {
        int signal = status & 0x7f;
        return signal == 0
                ? Exit.newBuilder()
                        .setKind(Exit.Kind.EXITED)
                        .setCode((status >> 8) & 0xff)
                        .build()
                : Exit.newBuilder()
                        .setKind(Exit.Kind.SIGNALLED)
                        .setSignal(signal)
                        .build();
    }
}
