package io.berth.runner.macos;

import io.berth.api.records.Exit;
import io.berth.api.v1.Enforcement;
import io.berth.runner.logs.AttemptFiles;
import io.berth.runner.os.CallerTree;
import io.berth.runner.os.ExitWaiters;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Processes;
import io.berth.runner.os.Starts;
import io.berth.runner.posix.Command;
import io.berth.runner.posix.OpenLogs;
import io.berth.runner.posix.PosixSpawn;
import io.berth.runner.posix.ProgramSearch;
import io.berth.runner.posix.Warning;
import io.berth.runner.wire.HoldState;
import io.berth.runner.wire.ProcessSpec;
import java.util.Map;
import java.util.Optional;

/** Starts attempts as Linux does. A thread waits for each, because macOS's waitid also returns for a stopped child. */
final class MacProcesses implements Processes {
    private final PosixSpawn posix;
    private final ProcessTable table;
    private final ExitWaiters waiters = new ExitWaiters();

    MacProcesses(PosixSpawn posix, ProcessTable table) {
        this.posix = posix;
        this.table = table;
    }

    @Override
    public Outcome start(ProcessSpec spec, String mark) {
        return Starts.inItsDirectoryOrAnother(spec, Command.needsFallback(spec), (fallBack, note) -> {
            Starts.refuseHere(spec);
            Warning.requireKnown(spec.getWarningSignal());
            Command command = fallBack ? Command.ofFallback(spec, mark) : Command.of(spec, mark);
            try (OpenLogs logs = OpenLogs.create(AttemptFiles.withOutputsIn(command.directory(), spec))) {
                MacTree tree =
                        MacTree.spawned(table, new ProgramSearch(posix, command, logs, Optional::empty).start(), mark);
                waiters.add(tree.pid(), tree::awaitFirst);
                return new Started(tree, note);
            }
        });
    }

    @Override
    public ProcessTree adopt(int pid, long birth, String mark) {
        return MacTree.adopted(table, pid, birth, mark);
    }

    @Override
    public CallerTree adoptHeld(int pid, long birth, String mark, HoldState state) {
        throw new IllegalStateException("macOS holds no attempt for its caller");
    }

    @Override
    public void awaitExit() throws InterruptedException {
        waiters.awaitExit();
    }

    @Override
    public Map<Integer, Exit> reap() {
        return waiters.reap();
    }

    @Override
    public void killStrays() {
        // Nothing tells them from launchd's other children.
    }

    @Override
    public Enforcement enforcement() {
        return Enforcement.newBuilder().setMemory("watch").setKill("tracking").build();
    }
}
