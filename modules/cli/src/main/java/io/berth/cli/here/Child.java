package io.berth.cli.here;

import com.sun.jna.Native;

/** A program that runs on this process's terminal. One thread awaits it, and any may end it. */
public final class Child {
    /** The signal is 0 if it exited by itself. */
    public record Status(int exitCode, int signal) {}

    private final int pid;
    private final TerminalState terminal;
    private volatile boolean running = true;

    private Child(int pid, TerminalState terminal) {
        this.pid = pid;
        this.terminal = terminal;
    }

    /** The JVM answers Ctrl-\ with a thread dump, and lets no Java code take that signal over. */
    public static void ignoreQuitKey() {
        LibC.signal(LibC.SIGQUIT, LibC.SIG_IGN);
    }

    public static Child start(Program program) throws StartFailure {
        // If this process inherited it ignored, the kernel would discard the child's status.
        LibC.signal(LibC.SIGCHLD, LibC.SIG_DFL);
        TerminalState terminal = new TerminalState();
        try (Spawner spawner = new Spawner()) {
            return new Child(spawner.start(program), terminal);
        }
    }

    public Status await() {
        int[] word = new int[1];
        while (LibC.waitpid(pid, word, 0) < 0) {
            int error = Native.getLastError();
            if (error != LibC.EINTR) {
                throw new IllegalStateException("cannot wait for process " + pid + ": " + LibC.strerror(error));
            }
        }
        running = false;
        Status status = new Status((word[0] >> 8) & 0xff, word[0] & 0x7f);
        if (status.signal() != 0) {
            terminal.restore();
        }
        return status;
    }

    public boolean isRunning() {
        return running;
    }

    public void terminate() {
        if (running) {
            LibC.kill(pid, LibC.SIGTERM);
        }
    }
}
