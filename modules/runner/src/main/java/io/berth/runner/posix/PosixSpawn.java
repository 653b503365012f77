package io.berth.runner.posix;

import com.google.protobuf.ByteString;
import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import io.berth.runner.os.StartException;
import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Creates a process that inherits nothing by accident: a session of its own, default signal handling, /dev/null and
 * its two logs. Any thread may call it.
 */
public final class PosixSpawn {
    private static final short SETSIGDEF = 0x04;
    private static final short SETSIGMASK = 0x08;

    /** On macOS, Linux's number would start the child suspended. */
    private static final short SETSID = (short) (LibC.MACOS ? 0x400 : 0x80);

    /** Closes every descriptor that no action names. */
    private static final short CLOEXEC_DEFAULT = (short) (LibC.MACOS ? 0x4000 : 0);

    /** More than glibc's opaque structures take on any architecture. */
    private static final int STRUCTURE_BYTES = 1024;

    private static final int SIGSET_BYTES = 128;
    private static final int FIRST_UNWANTED_DESCRIPTOR = 3;

    /** Covers what the other threads may open between the listing of descriptors and the spawn. */
    private static final int DESCRIPTOR_MARGIN = 128;

    private static final byte[] NULL_DEVICE = LibC.terminated(ByteString.copyFromUtf8("/dev/null"));

    /** Exactly one of the two is 0. */
    record Result(int pid, int errno) {}

    /** Holds a child back between its creation and its exec. */
    public interface Gate extends AutoCloseable {
        /** What the child must open for reading, in turn. */
        List<byte[]> paths();

        @Override
        void close();
    }

    public interface Gatekeeper {
        /** For the calling thread's next child. */
        Optional<? extends Gate> gate();
    }

    private final Memory attributes = new Memory(STRUCTURE_BYTES);
    private final boolean hasChdirAction;
    private final boolean hasCloseFromAction;

    public PosixSpawn(boolean hasChdirAction, boolean hasCloseFromAction) {
        this.hasChdirAction = hasChdirAction;
        this.hasCloseFromAction = hasCloseFromAction;
        // Not sigfillset, which leaves out glibc's own two signals, and so leaves them ignored.
        byte[] allSignals = new byte[SIGSET_BYTES];
        Arrays.fill(allSignals, (byte) 0xff);
        LibC.posix_spawnattr_init(attributes);
        LibC.posix_spawnattr_setsigdefault(attributes, allSignals);
        LibC.posix_spawnattr_setsigmask(attributes, new byte[SIGSET_BYTES]);
        LibC.posix_spawnattr_setflags(attributes, (short) (SETSIGDEF | SETSIGMASK | SETSID | CLOEXEC_DEFAULT));
    }

    public static PosixSpawn forThisLibC() {
        return new PosixSpawn(
                LibC.has("posix_spawn_file_actions_addchdir_np"), LibC.has("posix_spawn_file_actions_addclosefrom_np"));
    }

    Result spawn(ByteString program, PosixCommand command, OpenLogs logs, Gatekeeper gatekeeper) throws StartException {
        try (NativeBlock argv = NativeBlock.ofStrings(command.argv());
                NativeBlock environment = NativeBlock.ofStrings(command.environment());
                NativeBlock block = NativeBlock.allocate(STRUCTURE_BYTES)) {
            Pointer actions = block.pointer();
            check(LibC.posix_spawn_file_actions_init(actions));
            try {
                check(LibC.posix_spawn_file_actions_adddup2(actions, logs.stdout(), 1));
                check(LibC.posix_spawn_file_actions_adddup2(actions, logs.stderr(), 2));

                closeOtherDescriptors(actions);
                if (!hasChdirAction) {
                    return spawnFrom(command.directory(), program, actions, argv, environment, gatekeeper);
                }
                check(LibC.Since229.posix_spawn_file_actions_addchdir_np(
                        actions, LibC.terminated(command.directory())));
                return call(program, actions, argv, environment, gatekeeper);
            } finally {
                LibC.posix_spawn_file_actions_destroy(actions);
            }
        }
    }

    private Result call(
            ByteString program, Pointer actions, NativeBlock argv, NativeBlock environment, Gatekeeper gatekeeper)
            throws StartException {
        Optional<? extends Gate> gate = gatekeeper.gate();
        try {
            // Each replaces the last as stdin. By now the child holds none of the supervisor's descriptors.
            for (byte[] path : gate.map(Gate::paths).orElse(List.of())) {
                check(LibC.posix_spawn_file_actions_addopen(actions, 0, path, LibC.O_RDONLY, 0));
            }
            check(LibC.posix_spawn_file_actions_addopen(actions, 0, NULL_DEVICE, LibC.O_RDONLY, 0));
            int[] pid = new int[1];
            int error = LibC.posix_spawn(
                    pid, LibC.terminated(program), actions, attributes, argv.pointer(), environment.pointer());
            return new Result(error == 0 ? pid[0] : 0, error);
        } finally {
            gate.ifPresent(Gate::close);
        }
    }

    /** Moves the whole supervisor for a moment, which it can bear because it uses no relative path. */
    private synchronized Result spawnFrom(
            ByteString directory,
            ByteString program,
            Pointer actions,
            NativeBlock argv,
            NativeBlock environment,
            Gatekeeper gatekeeper)
            throws StartException {
        int home = LibC.open(new byte[] {'.', 0}, LibC.O_PATH | LibC.O_CLOEXEC, 0);
        check(Errno.of(home));
        try {
            int error = Errno.of(LibC.chdir(LibC.terminated(directory)));
            return error == 0 ? call(program, actions, argv, environment, gatekeeper) : new Result(0, error);
        } finally {
            LibC.fchdir(home);
            LibC.close(home);
        }
    }

    private void closeOtherDescriptors(Pointer actions) throws StartException {
        if (CLOEXEC_DEFAULT != 0) {
            return;
        }
        if (hasCloseFromAction) {
            check(LibC.Since234.posix_spawn_file_actions_addclosefrom_np(actions, FIRST_UNWANTED_DESCRIPTOR));
            return;
        }
        String[] open = new File("/proc/self/fd").list();
        if (open == null) {
            throw StartException.ofNode("cannot list /proc/self/fd");
        }
        int last = Arrays.stream(open).mapToInt(Integer::parseInt).max().orElse(0) + DESCRIPTOR_MARGIN;
        for (int descriptor = FIRST_UNWANTED_DESCRIPTOR; descriptor <= last; descriptor++) {
            // Closing one that is not open is no error; EBADF means that it is beyond the limit.
            int error = LibC.posix_spawn_file_actions_addclose(actions, descriptor);
            if (error != Errno.EBADF) {
                check(error);
            }
        }
    }

    private static void check(int error) throws StartException {
        if (error != 0) {
            throw StartException.ofNode("cannot prepare a process: " + Errno.describe(error));
        }
    }
}
