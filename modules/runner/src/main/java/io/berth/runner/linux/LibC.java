package io.berth.runner.linux;

import com.google.protobuf.ByteString;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** The calls that every supported glibc has, with the constants that the 64-bit architectures share. */
final class LibC {
    static final int SIGHUP = 1;
    static final int SIGINT = 2;
    static final int SIGKILL = 9;
    static final int SIGTERM = 15;
    static final int SIGCHLD = 17;
    static final int SIGCONT = 18;
    static final long SIG_DFL = 0;
    static final long SIG_IGN = 1;

    static final int O_RDONLY = 0;
    static final int O_WRONLY = 0x1;
    static final int O_RDWR = 0x2;
    static final int O_CREAT = 0x40;
    static final int O_NOCTTY = 0x100;
    static final int O_TRUNC = 0x200;
    static final int O_APPEND = 0x400;
    static final int O_NONBLOCK = 0x800;
    static final int O_CLOEXEC = 0x80000;
    static final int O_PATH = 0x200000;
    static final int F_SETFL = 4;
    static final int F_OK = 0;
    static final int X_OK = 1;

    static final int P_ALL = 0;
    static final int WNOHANG = 0x1;
    static final int WEXITED = 0x4;
    static final int WNOWAIT = 0x1000000;
    static final int SIGINFO_BYTES = 128;
    static final int RUSAGE_WORDS = 18;

    static final int PR_SET_CHILD_SUBREAPER = 36;
    static final int CLOCK_BOOTTIME = 7;

    static {
        Native.register(LibC.class, NativeLibrary.getProcess());
    }

    private LibC() {}

    /** As a C string. */
    static byte[] terminated(ByteString text) {
        byte[] bytes = new byte[text.size() + 1];
        text.copyTo(bytes, 0);
        return bytes;
    }

    static native int setsid();

    static native long signal(int signal, long handler);

    static native int prctl(int option, long second, long third, long fourth, long fifth);

    static native int kill(int pid, int signal);

    static native int waitid(int idType, int id, byte[] information, int options);

    static native int wait4(int pid, int[] status, int options, long[] resourceUsage);

    static native int open(byte[] path, int flags, int mode);

    static native long read(int descriptor, byte[] buffer, long count);

    static native int close(int descriptor);

    static native int access(byte[] path, int mode);

    static native int mkdir(byte[] path, int mode);

    static native int mkfifo(byte[] path, int mode);

    static native int fcntl(int descriptor, int command, long argument);

    static native int rename(byte[] from, byte[] to);

    static native int unlink(byte[] path);

    static native int symlink(byte[] target, byte[] link);

    static native long readlink(byte[] link, byte[] target, long size);

    static native int clock_gettime(int clock, long[] secondsAndNanos);

    static native int chdir(byte[] path);

    static native int fchdir(int descriptor);

    static native String strerror(int errno);

    static native int posix_spawn(
            int[] pid, byte[] path, Pointer actions, Pointer attributes, Pointer argv, Pointer environment);

    static native int posix_spawnattr_init(Pointer attributes);

    static native int posix_spawnattr_setflags(Pointer attributes, short flags);

    static native int posix_spawnattr_setsigmask(Pointer attributes, byte[] signals);

    static native int posix_spawnattr_setsigdefault(Pointer attributes, byte[] signals);

    static native int posix_spawn_file_actions_init(Pointer actions);

    static native int posix_spawn_file_actions_destroy(Pointer actions);

    static native int posix_spawn_file_actions_addopen(
            Pointer actions, int descriptor, byte[] path, int flags, int mode);

    static native int posix_spawn_file_actions_adddup2(Pointer actions, int from, int to);

    static native int posix_spawn_file_actions_addclose(Pointer actions, int descriptor);

    /** Bound apart, because one missing symbol fails its whole class. */
    static final class Since229 {
        static {
            Native.register(Since229.class, NativeLibrary.getProcess());
        }

        private Since229() {}

        static native int posix_spawn_file_actions_addchdir_np(Pointer actions, byte[] path);
    }

    static final class Since234 {
        static {
            Native.register(Since234.class, NativeLibrary.getProcess());
        }

        private Since234() {}

        static native int posix_spawn_file_actions_addclosefrom_np(Pointer actions, int lowest);
    }

    static boolean has(String function) {
        try {
            NativeLibrary.getProcess().getFunction(function);
            return true;
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }
}
