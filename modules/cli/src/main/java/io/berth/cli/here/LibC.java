package io.berth.cli.here;

import com.google.protobuf.ByteString;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.Arrays;

/** The calls into Linux's C library that a child needs. Only {@code run --here} pays for loading them. */
final class LibC {
    static final int SIGQUIT = 3;
    static final int SIGTERM = 15;
    static final int SIGCHLD = 17;
    static final int SIGTTOU = 22;
    static final long SIG_DFL = 0;
    static final long SIG_IGN = 1;

    static final int ENOENT = 2;
    static final int EINTR = 4;
    static final int ENOEXEC = 8;
    static final int EACCES = 13;
    static final int ENOTDIR = 20;

    /** More than any of the opaque structures takes on any architecture. */
    static final int STRUCTURE_BYTES = 1024;

    static {
        // Otherwise JNA runs ldconfig, to learn of libraries that are not needed here.
        System.setProperty("jna.platform.library.path", "");
        Native.register(LibC.class, NativeLibrary.getProcess());
    }

    private LibC() {}

    /** As a C string. */
    static byte[] terminated(ByteString text) {
        return Arrays.copyOf(text.toByteArray(), text.size() + 1);
    }

    static native long signal(int signal, long handler);

    static native int kill(int pid, int signal);

    static native int waitpid(int pid, int[] status, int options);

    static native int chdir(byte[] path);

    static native String strerror(int errno);

    static native int getpgrp();

    static native int tcgetpgrp(int descriptor);

    static native int tcsetpgrp(int descriptor, int group);

    static native int tcgetattr(int descriptor, byte[] modes);

    static native int tcsetattr(int descriptor, int when, byte[] modes);

    static native int posix_spawn(
            int[] pid, byte[] path, Pointer actions, Pointer attributes, Pointer argv, Pointer environment);

    static native int posix_spawnattr_init(Pointer attributes);

    static native int posix_spawnattr_setflags(Pointer attributes, short flags);

    static native int posix_spawnattr_setsigmask(Pointer attributes, byte[] signals);

    static native int posix_spawnattr_setsigdefault(Pointer attributes, byte[] signals);

    static native int posix_spawn_file_actions_init(Pointer actions);

    static native int posix_spawn_file_actions_destroy(Pointer actions);

    static native int posix_spawn_file_actions_addclose(Pointer actions, int descriptor);
}
