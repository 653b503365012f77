package io.berth.batch.script.step;

import java.io.IOException;

/** One process of a step, on this node or another. */
interface Task {
    /** Where a task's output goes. Each stream has a thread of its own, and a sink that blocks holds the task back. */
    interface Sink {
        void write(byte[] bytes) throws IOException;
    }

    /** Adds to its input, or with no bytes closes it. Blocks until the task has room or has ended. */
    void feed(byte[] bytes) throws InterruptedException;

    /** By a name such as TERM. */
    void signal(String name);

    /** Returns its exit code as a shell would give it, once its output has been passed on. */
    int await() throws InterruptedException;
}
