package io.berth.runner.posix;

import java.io.IOException;

/** Cuts a supervisor loose from the terminal that started its daemon. */
public final class Detachment {
    private Detachment() {}

    public static void perform() throws IOException {
        boolean leadsSession = LibC.getsid(0) == ProcessHandle.current().pid();
        if (!leadsSession && LibC.setsid() < 0) {
            throw new IOException("cannot start a session: " + Errno.describe(Errno.last()));
        }
        LibC.signal(LibC.SIGHUP, LibC.SIG_IGN);
        LibC.signal(LibC.SIGINT, LibC.SIG_IGN);
        // If it were inherited as ignored, the kernel would discard the exit statuses.
        LibC.signal(LibC.SIGCHLD, LibC.SIG_DFL);
    }
}
