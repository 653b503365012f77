package io.berth.runner.windows;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import io.berth.api.v1.Enforcement;
import io.berth.runner.os.CallerTree;
import io.berth.runner.os.ProcessTree;
import io.berth.runner.os.Processes;
import io.berth.runner.os.StartException;
import io.berth.runner.wire.HoldState;
import io.berth.runner.wire.ProcessSpec;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Starts each attempt in a Job Object of its own. A thread waits for each first process. */
final class WindowsProcesses implements Processes {
    private static final String JOB_OBJECT = "job-object";

    private final ExecutorService waiters = Executors.newCachedThreadPool();
    private final Queue<Map.Entry<Integer, Exit>> exits = new ConcurrentLinkedQueue<>();
    private final Semaphore exited = new Semaphore(0);

    @Override
    public Outcome start(ProcessSpec spec, String mark) {
        boolean fallBack = WindowsCommand.needsFallback(spec);
        if (fallBack && !spec.getFallback().getRefusal().isEmpty()) {
            return new Failed(Exits.lacksDirectory(spec.getFallback().getRefusal()), "");
        }
        if (!spec.getWarningSignal().isEmpty()) {
            return new Failed(
                    Exits.unsuitable(
                            "Windows has no signal " + spec.getWarningSignal() + " to warn with; leave out --signal"),
                    "");
        }
        String note = fallBack ? spec.getFallback().getNote() : spec.getNote();
        try {
            if (spec.hasHere()) {
                throw StartException.ofJob("--here works only on Linux");
            }
            return new Started(
                    spawn(fallBack ? WindowsCommand.ofFallback(spec, mark) : WindowsCommand.of(spec, mark), spec, mark),
                    note);
        } catch (StartException e) {
            return new Failed(e.exit(), note);
        }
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
    public CallerTree adoptHeld(int pid, long birth, String mark, HoldState state) {
        throw new IllegalStateException("Windows holds no attempt for its caller");
    }

    @Override
    public void awaitExit() throws InterruptedException {
        exited.acquire();
    }

    @Override
    public Map<Integer, Exit> reap() {
        Map<Integer, Exit> reaped = new LinkedHashMap<>();
        for (Map.Entry<Integer, Exit> exit = exits.poll(); exit != null; exit = exits.poll()) {
            reaped.put(exit.getKey(), exit.getValue());
        }
        return reaped;
    }

    @Override
    public void killStrays() {
        // Nothing leaves a Job Object.
    }

    @Override
    public Enforcement enforcement() {
        return Enforcement.newBuilder()
                .setMemory(JOB_OBJECT)
                .setKill(JOB_OBJECT)
                .build();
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
            waiters.execute(() -> {
                exits.add(Map.entry(first.pid(), first.awaitExit()));
                exited.release();
            });
            return JobTree.started(job, first, countsCommitment);
        } catch (StartException e) {
            job.close();
            throw e;
        }
    }
}
