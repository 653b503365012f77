package io.berth.runner.posix;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.util.Locale;

/** The error numbers that the supervisor tells apart. */
public final class Errno {
    static final int ENOENT = 2;
    static final int EINTR = 4;
    public static final int ENXIO = 6;
    static final int E2BIG = 7;
    static final int ENOEXEC = 8;
    static final int EBADF = 9;
    public static final int ECHILD = 10;
    static final int EAGAIN = Platform.isMac() ? 35 : 11;
    static final int ENOMEM = 12;
    static final int EACCES = 13;
    static final int EEXIST = 17;
    static final int ENOTDIR = 20;
    static final int ENFILE = 23;
    static final int EMFILE = 24;

    private Errno() {}

    /** Of this thread's last native call. */
    public static int last() {
        return Native.getLastError();
    }

    /** The error of a call that has just returned {@code result}, or 0. */
    public static int of(int result) {
        return result < 0 ? last() : 0;
    }

    public static String describe(int errno) {
        String text = LibC.strerror(errno);
        return text.substring(0, 1).toLowerCase(Locale.ROOT) + text.substring(1);
    }
}
