package io.berth.runner.windows;

import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Usage;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalLong;

/** An attempt's processes, which are those of its Job Object. */
final class JobTree implements ProcessTree {
    private final JobObject job;
    private final Optional<WindowsProcess> first;
    private final int pid;
    private final long birth;
    private final boolean countsCommitment;
    private boolean askedToEnd;

    private JobTree(JobObject job, Optional<WindowsProcess> first, int pid, long birth, boolean countsCommitment) {
        this.job = job;
        this.first = first;
        this.pid = pid;
        this.birth = birth;
        this.countsCommitment = countsCommitment;
    }

    /** @param countsCommitment whether the memory that it has committed is what it counts as using */
    static JobTree started(JobObject job, WindowsProcess first, boolean countsCommitment) {
        return new JobTree(job, Optional.of(first), first.pid(), first.birth(), countsCommitment);
    }

    /** With no pid on record, the oldest process stands for the first. */
    static JobTree adopted(JobObject job, int recordedPid, long recordedBirth) {
        int pid = recordedPid != 0
                ? recordedPid
                : job.pids()
                        .boxed()
                        .min(Comparator.comparingLong(JobTree::birthOf))
                        .orElse(0);
        long birth = recordedPid != 0 ? recordedBirth : birthOf(pid);
        Optional<WindowsProcess> first = WindowsProcess.open(pid);
        if (first.isPresent() && first.get().birth() != birth) {
            first.get().close();
            first = Optional.empty();
        }
        job.resume(first);
        return new JobTree(job, first, pid, birth, false);
    }

    @Override
    public int pid() {
        return pid;
    }

    @Override
    public long birth() {
        return birth;
    }

    @Override
    public boolean firstIsRunning() {
        return first.filter(WindowsProcess::isRunning).isPresent();
    }

    @Override
    public void warn(String signal) {
        throw new IllegalStateException("Windows starts no attempt that wants the signal " + signal);
    }

    /** Where nobody can be asked, as when the first process has gone, waiting would gain nothing. */
    @Override
    public boolean terminate() {
        if (!askedToEnd) {
            askedToEnd = firstIsRunning() && first.get().interruptGroup();
        }
        return askedToEnd ? job.hasProcesses() : kill();
    }

    @Override
    public boolean kill() {
        job.kill();
        return job.hasProcesses();
    }

    @Override
    public Usage usage() {
        return new Usage(
                ifMeasured(job.cpuMillis()),
                ifMeasured(job.pids()
                        .mapToLong(member -> WindowsProcess.ask(member, WindowsProcess::memoryBytes, 0))
                        .sum()),
                ifMeasured(countsCommitment ? job.peakCommittedBytes() : 0),
                job.hasRefusedMemory());
    }

    @Override
    public void release() {
        first.ifPresent(WindowsProcess::close);
        job.close();
    }

    private static long birthOf(int pid) {
        return WindowsProcess.ask(pid, WindowsProcess::birth, Long.MAX_VALUE);
    }

    private static OptionalLong ifMeasured(long amount) {
        return amount > 0 ? OptionalLong.of(amount) : OptionalLong.empty();
    }
}
