package io.berth.runner.accounts;

import io.berth.runner.linux.Linux;

/** Each account has threads of its own, so that whatever its user makes hang holds up nobody else. */
final class Threads {
    private Threads() {}

    static Thread daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }

    static long uptimeMillis() {
        return new Linux().uptimeMillis();
    }
}
