package io.berth.runner.linux;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;

/** The calls that only Linux has or needs. */
final class LinuxCalls {
    static final int P_ALL = 0;
    static final int WEXITED = 0x4;
    static final int WNOWAIT = 0x1000000;
    static final int SIGINFO_BYTES = 128;

    static final int PR_SET_CHILD_SUBREAPER = 36;
    static final int CLOCK_BOOTTIME = 7;

    static {
        Native.register(LinuxCalls.class, NativeLibrary.getProcess());
    }

    private LinuxCalls() {}

    static native int prctl(int option, long second, long third, long fourth, long fifth);

    static native int waitid(int idType, int id, byte[] information, int options);

    static native int clock_gettime(int clock, long[] secondsAndNanos);
}
