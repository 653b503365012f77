package io.berth.runner.posix;

import com.google.protobuf.ByteString;
import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import com.sun.jna.Pointer;

/** The calls that macOS and every supported glibc have, with the constants that the 64-bit architectures share. */
public final class LibC {
    public static final boolean MACOS = Platform.isMac();

    /** Where this process finds its open descriptors by number. */
    public static final String DESCRIPTORS = MACOS ? "/dev/fd" : "/proc/self/fd";

    public static final int SIGHUP = 1;
    public static final int SIGINT = 2;
    public static final int SIGKILL = 9;
    public static final int SIGTERM = 15;
    public static final int SIGCHLD = MACOS ? 20 : 17;
    public static final int SIGCONT = MACOS ? 19 : 18;
    public static final long SIG_DFL = 0;
    public static final long SIG_IGN = 1;

    public static final int O_RDONLY = 0;
    public static final int O_WRONLY = 0x1;
    public static final int O_RDWR = 0x2;
    public static final int O_CREAT = MACOS ? 0x200 : 0x40;
    public static final int O_NOCTTY = MACOS ? 0x20000 : 0x100;
    public static final int O_TRUNC = MACOS ? 0x400 : 0x200;
    public static final int O_APPEND = MACOS ? 0x8 : 0x400;
    public static final int O_NONBLOCK = MACOS ? 0x4 : 0x800;
    public static final int O_CLOEXEC = MACOS ? 0x1000000 : 0x80000;
    /** Only on Linux. */
    public static final int O_PATH = 0x200000;

    public static final int F_SETFL = 4;
    public static final int F_OK = 0;
    public static final int X_OK = 1;

    public static final int WNOHANG = 0x1;

    public static final int RUSAGE_WORDS = 18;

    private static final Variadic VARIADIC = Native.load(Variadic.class);

    static {
        Native.register(LibC.class, NativeLibrary.getProcess());
    }

    private LibC() {}

    /** As a C string. */
    public static byte[] terminated(ByteString text) {
        byte[] bytes = new byte[text.size() + 1];
        text.copyTo(bytes, 0);
        return bytes;
    }

    public static native int setsid();

    public static native long signal(int signal, long handler);

    public static native int getsid(int pid);

    public static native int kill(int pid, int signal);

    public static native int wait4(int pid, int[] status, int options, long[] resourceUsage);

    public static int open(byte[] path, int flags, int mode) {
        return MACOS ? VARIADIC.open(path, flags, mode) : Direct.open(path, flags, mode);
    }

    public static native long read(int descriptor, byte[] buffer, long count);

    public static native int close(int descriptor);

    public static native int access(byte[] path, int mode);

    public static native int mkdir(byte[] path, int mode);

    public static native int mkfifo(byte[] path, int mode);

    static int fcntl(int descriptor, int command, int argument) {
        return VARIADIC.fcntl(descriptor, command, argument);
    }

    public static native int rename(byte[] from, byte[] to);

    public static native int unlink(byte[] path);

    public static native int symlink(byte[] target, byte[] link);

    public static native long readlink(byte[] link, byte[] target, long size);

    public static native int chdir(byte[] path);

    public static native int fchdir(int descriptor);

    public static native String strerror(int errno);

    public static native int posix_spawn(
            int[] pid, byte[] path, Pointer actions, Pointer attributes, Pointer argv, Pointer environment);

    public static native int posix_spawnattr_init(Pointer attributes);

    public static native int posix_spawnattr_setflags(Pointer attributes, short flags);

    public static native int posix_spawnattr_setsigmask(Pointer attributes, byte[] signals);

    public static native int posix_spawnattr_setsigdefault(Pointer attributes, byte[] signals);

    public static native int posix_spawn_file_actions_init(Pointer actions);

    public static native int posix_spawn_file_actions_destroy(Pointer actions);

    public static native int posix_spawn_file_actions_addopen(
            Pointer actions, int descriptor, byte[] path, int flags, int mode);

    public static native int posix_spawn_file_actions_adddup2(Pointer actions, int from, int to);

    public static native int posix_spawn_file_actions_addclose(Pointer actions, int descriptor);

    /** Apple's arm64 passes variable arguments on the stack, which JNA does only for a method that declares them. */
    private interface Variadic extends Library {
        int open(byte[] path, int flags, Object... mode);

        int fcntl(int descriptor, int command, Object... argument);
    }

    /** Linux passes variable arguments like any others, and a direct call is several times cheaper. */
    private static final class Direct {
        static {
            Native.register(Direct.class, NativeLibrary.getProcess());
        }

        private Direct() {}

        static native int open(byte[] path, int flags, int mode);
    }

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

    public static boolean has(String function) {
        try {
            NativeLibrary.getProcess().getFunction(function);
            return true;
        } catch (UnsatisfiedLinkError e) {
            return false;
        }
    }
}
