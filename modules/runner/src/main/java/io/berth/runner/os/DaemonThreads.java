package io.berth.runner.os;

/** Threads that do not keep their process alive. */
public final class DaemonThreads {
    private DaemonThreads() {}

    /** It has yet to be started. */
    public static Thread named(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
