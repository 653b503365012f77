package io.berth.runner.linux;

import io.berth.runner.os.DaemonThreads;
import io.berth.runner.os.KernelFiles;
import io.berth.runner.posix.BytePaths;
import io.berth.runner.posix.Errno;
import io.berth.runner.posix.LibC;
import io.berth.runner.posix.PosixSpawn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Holds a new process between its creation and its exec, so that it can be put in its cgroup before it forks or
 * allocates anything. posix_spawn cannot do that itself before glibc 2.39, and never for version 1. So the child opens
 * a FIFO, which blocks until another thread has moved it and opened the other end. Any thread may call it.
 */
final class Gates {
    private static final int OWNER_ONLY = 0600;
    private static final long MIN_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(20);
    private static final long MAX_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final ThreadLocal<Optional<Path>> OWN_THREAD = ThreadLocal.withInitial(Gates::findOwnThread);

    private final Path directory;
    private final AtomicLong fifosMade = new AtomicLong();

    /** At most as many as have been starting at once. */
    private final Queue<byte[]> idleFifos = new ConcurrentLinkedQueue<>();
    /** Its queue has at most one task for each start in progress. */
    private final ThreadPoolExecutor keeper = new ThreadPoolExecutor(
            1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> DaemonThreads.named("gates", task));

    /** Lets go of the children that a killed supervisor left at its gates. They fail at their next step. */
    Gates(Path supervisorDirectory) {
        directory = supervisorDirectory.resolve("gates");
        directory.toFile().mkdir();
        for (String name : ProcFs.list(directory.toString())) {
            byte[] fifo = path(directory.resolve(name));
            int descriptor = openOtherEnd(fifo);
            LibC.unlink(fifo);
            LibC.close(descriptor);
        }
        // Now, because a job may use up the account's processes.
        keeper.prestartCoreThread();
    }

    /**
     * For the next child of the calling thread. Empty if none can be made, as on a full disk.
     *
     * @param beforeExec given the child, on another thread
     */
    Optional<Gate> make(Consumer<ProcessStat> beforeExec) {
        Optional<Path> thread = OWN_THREAD.get().filter(any -> Parentage.now() instanceof Parentage.FromChildrenFiles);
        return thread.flatMap(own -> takeFifo().map(fifo -> new Gate(own, fifo, beforeExec)));
    }

    void removeIdle() {
        for (byte[] idle = idleFifos.poll(); idle != null; idle = idleFifos.poll()) {
            LibC.unlink(idle);
        }
    }

    private Optional<byte[]> takeFifo() {
        for (byte[] idle = idleFifos.poll(); idle != null; idle = idleFifos.poll()) {
            if (isShut(idle)) {
                return Optional.of(idle);
            }
            LibC.unlink(idle);
        }
        byte[] fresh = path(directory.resolve(Long.toString(fifosMade.incrementAndGet())));
        return LibC.mkfifo(fresh, OWNER_ONLY) == 0 ? Optional.of(fresh) : Optional.empty();
    }

    /** A child that was made while a gate stood open holds it open, until it has closed what it inherited. */
    private static boolean isShut(byte[] fifo) {
        int descriptor = LibC.open(fifo, LibC.O_WRONLY | LibC.O_NONBLOCK | LibC.O_CLOEXEC, 0);
        boolean nobodyReads = Errno.of(descriptor) == Errno.ENXIO;
        if (descriptor >= 0) {
            LibC.close(descriptor);
        }
        return nobodyReads;
    }

    private static Optional<Path> findOwnThread() {
        try {
            return Optional.of(Path.of("/proc").resolve(Files.readSymbolicLink(Path.of("/proc/thread-self"))));
        } catch (IOException noProc) {
            return Optional.empty();
        }
    }

    final class Gate implements PosixSpawn.Gate {
        private final Path thread;
        private final byte[] fifo;
        private final CompletableFuture<Integer> otherEnd;
        private volatile boolean spawnReturned;

        private Gate(Path thread, byte[] fifo, Consumer<ProcessStat> beforeExec) {
            this.thread = thread;
            this.fifo = fifo;
            this.otherEnd = CompletableFuture.supplyAsync(() -> admit(beforeExec), keeper);
        }

        /**  The second is gone if the supervisor died meanwhile. */
        @Override
        public List<byte[]> paths() {
            return List.of(fifo, path(thread));
        }

        @Override
        public void close() {
            spawnReturned = true;
            LibC.close(otherEnd.join());
            idleFifos.add(fifo);
        }

        private int admit(Consumer<ProcessStat> beforeExec) {
            long deadline = System.nanoTime() + PATIENCE_NANOS;
            boolean moved = false;
            for (long pause = MIN_PAUSE_NANOS; !spawnReturned; pause = Math.min(2 * pause, MAX_PAUSE_NANOS)) {
                Optional<ProcessStat> child = moved ? Optional.empty() : newChild();
                child.ifPresent(beforeExec);
                moved |= child.isPresent();
                int descriptor = moved || System.nanoTime() - deadline > 0 ? openOtherEnd(fifo) : -1;
                if (descriptor >= 0) {
                    return descriptor;
                }
                LockSupport.parkNanos(pause);
            }
            return -1;
        }

        /** The thread is suspended until its child's exec, so only its youngest can be short of one. */
        private Optional<ProcessStat> newChild() {
            String children = KernelFiles.read(thread + "/children").orElse("").strip();
            return children.isEmpty()
                    ? Optional.empty()
                    : ProcFs.stat(Integer.parseInt(children.substring(children.lastIndexOf(' ') + 1)))
                            .filter(child -> child.running() && child.onlyForked());
        }
    }

    /** For both ways, which on Linux never blocks. */
    private static int openOtherEnd(byte[] fifo) {
        return LibC.open(fifo, LibC.O_RDWR | LibC.O_CLOEXEC, 0);
    }

    private static byte[] path(Path path) {
        return LibC.terminated(BytePaths.of(path));
    }
}
