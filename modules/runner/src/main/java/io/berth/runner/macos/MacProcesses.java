package io.berth.runner.macos;

import io.berth.api.v1.Enforcement;
import io.berth.runner.logs.AttemptFiles;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Starts;
import io.berth.runner.os.WaitedProcesses;
import io.berth.runner.posix.OpenLogs;
import io.berth.runner.posix.PosixCommand;
import io.berth.runner.posix.PosixSpawn;
import io.berth.runner.posix.ProgramSearch;
import io.berth.runner.posix.Warning;
import io.berth.runner.wire.ProcessSpec;
import java.util.Optional;

/** Starts attempts as Linux does. A thread waits for each, because macOS's waitid also returns for a stopped child. */
final class MacProcesses extends WaitedProcesses {
    private final PosixSpawn posix;
    private final ProcessTable table;

    MacProcesses(PosixSpawn posix, ProcessTable table) {
        this.posix = posix;
        this.table = table;
    }

    @Override
    public Outcome start(ProcessSpec spec, String mark) {
        return Starts.inItsDirectoryOrAnother(spec, PosixCommand.needsFallback(spec), (fallBack, note) -> {
            Starts.refuseHere(spec);
            Warning.requireKnown(spec.getWarningSignal());
            PosixCommand command = fallBack ? PosixCommand.ofFallback(spec, mark) : PosixCommand.of(spec, mark);
            try (OpenLogs logs = OpenLogs.create(AttemptFiles.withOutputsIn(command.directory(), spec))) {
                MacTree tree =
                        MacTree.spawned(table, new ProgramSearch(posix, command, logs, Optional::empty).start(), mark);
                waitFor(tree.pid(), tree::awaitFirst);
                return new Started(tree, note);
            }
        });
    }

    @Override
    public ProcessTree adopt(int pid, long birth, String mark) {
        return MacTree.adopted(table, pid, birth, mark);
    }

    @Override
    public Enforcement enforcement() {
        return Enforcement.newBuilder().setMemory("watch").setKill("tracking").build();
    }
}
