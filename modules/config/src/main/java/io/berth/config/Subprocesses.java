package io.berth.config;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** What it takes to hold a site's own program, such as sbatch or nvidia-smi, to a time limit. */
public final class Subprocesses {
    private Subprocesses() {}

    /** A pipe can be neither timed out nor interrupted, so its work gets a thread that may be left behind. */
    public static <T> Future<T> onPipe(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread thread = new Thread(task, "berth-pipe");
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    /** The program is often a script, whose children cannot be found once it is gone. */
    public static void killWithDescendants(Process process) {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.toHandle().destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
