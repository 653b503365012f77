package io.berth.cli.here;

/**
 * The terminal as it was before a child had it. A shell or editor that is killed leaves it without echo, or in the
 * hands of a process group that is gone, and the caller's own shell repairs that only for its own children.
 */
final class TerminalState {
    private static final int STDIN = 0;
    private static final int TCSADRAIN = 1;

    private final byte[] modes = new byte[LibC.STRUCTURE_BYTES];
    private final boolean saved = LibC.tcgetpgrp(STDIN) == LibC.getpgrp() && LibC.tcgetattr(STDIN, modes) == 0;

    /** Does nothing if this process has since been sent to the background. */
    void restore() {
        if (!saved) {
            return;
        }
        int foreground = LibC.tcgetpgrp(STDIN);
        if (foreground == LibC.getpgrp() || (foreground > 0 && LibC.kill(-foreground, 0) != 0)) {
            // Taking the terminal back would otherwise stop this process.
            LibC.signal(LibC.SIGTTOU, LibC.SIG_IGN);
            LibC.tcsetpgrp(STDIN, LibC.getpgrp());
            LibC.tcsetattr(STDIN, TCSADRAIN, modes);
        }
    }
}
