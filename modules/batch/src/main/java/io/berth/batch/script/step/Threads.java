package io.berth.batch.script.step;

import java.io.IOException;

/** Threads that each serve one pipe or socket, end when it does, and do not keep the process alive. */
final class Threads {
    interface Work {
        void run() throws IOException, InterruptedException;
    }

    private Threads() {}

    static Thread start(Work work) {
        Thread thread = new Thread(() -> {
            try {
                work.run();
            } catch (IOException | InterruptedException closed) {
                // Whoever waits for the task or the connection reports that it has ended.
            }
        });
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
