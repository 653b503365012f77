package io.berth.runner.windows;

import io.berth.api.Exits;
import io.berth.api.v1.Enforcement;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.StartException;
import io.berth.runner.os.Starts;
import io.berth.runner.os.WaitedProcesses;
import io.berth.runner.wire.ProcessSpec;
import java.nio.file.Path;
import java.util.Optional;

/** Starts each attempt in a Job Object of its own. */
final class WindowsProcesses extends WaitedProcesses {
    private static final String JOB_OBJECT = "job-object";

    @Override
    public Outcome start(ProcessSpec spec, String mark) {
        Optional<String> objection = objection(spec);
        if (objection.isPresent()) {
            return new Failed(Exits.unsuitable(objection.get()), "");
        }
        return Starts.inItsDirectoryOrAnother(spec, WindowsCommand.needsFallback(spec), (fallBack, note) -> {
            Starts.refuseHere(spec);
            WindowsCommand command = fallBack ? WindowsCommand.ofFallback(spec, mark) : WindowsCommand.of(spec, mark);
            return new Started(spawn(command, spec, mark), note);
        });
    }

    @Override
    public ProcessTree adopt(int pid, long birth, String mark) {
        try {
            return JobTree.adopted(JobObject.of(mark), pid, birth);
        } catch (StartException e) {
            throw new IllegalStateException("Cannot adopt the attempt " + mark, e);
        }
    }

    @Override
    public Enforcement enforcement() {
        return Enforcement.newBuilder()
                .setMemory(JOB_OBJECT)
                .setKill(JOB_OBJECT)
                .build();
    }

    /** What a node of another system may well run. */
    private static Optional<String> objection(ProcessSpec spec) {
        if (!spec.getWarningSignal().isEmpty()) {
            return Optional.of(
                    "Windows has no signal " + spec.getWarningSignal() + " to warn with; leave out --signal");
        }
        // Slurm's and PBS's scripts bring files of their own.
        boolean onlyBatchFiles =
                spec.getFilesList().stream().allMatch(file -> Programs.isBatchFile(Path.of(file.getPath())));
        return onlyBatchFiles
                ? Optional.empty()
                : Optional.of(
                        "its script is for Unix; Windows runs only one with no #! line and no Slurm or PBS directives");
    }

    private ProcessTree spawn(WindowsCommand command, ProcessSpec spec, String mark) throws StartException {
        // What a process puts on a GPU counts towards its commitment too, so such a job's memory is only watched.
        boolean countsCommitment = spec.getGrant().getGpusCount() == 0;
        long capBytes = Integer.toUnsignedLong(spec.getLimits().getMemoryMb()) << 20;
        JobObject job = JobObject.of(mark);
        try (JobStreams streams = JobStreams.open(spec)) {
            if (countsCommitment && capBytes > 0) {
                job.capMemory(capBytes);
            }
            WindowsProcess first = CreateProcess.start(command, streams, job);
            waitFor(first.pid(), first::awaitExit);
            return JobTree.started(job, first, countsCommitment);
        } catch (StartException e) {
            job.close();
            throw e;
        }
    }
}
