package io.berth.cli.here;

import com.google.protobuf.ByteString;
import com.sun.jna.Memory;
import com.sun.jna.Native;
import java.io.File;
import java.util.Arrays;
import java.util.List;

/**
 * Starts a program as execvp would, in this process's group and on its three standard streams, with nothing else
 * inherited. {@code ProcessBuilder} cannot: it recodes bytes, searches the JVM's PATH and leaves SIGQUIT blocked.
 */
final class Spawner implements AutoCloseable {
    private static final short SETSIGDEF = 0x04;
    private static final short SETSIGMASK = 0x08;
    private static final int SIGSET_BYTES = 128;
    private static final int LAST_STANDARD_STREAM = 2;

    private final Memory attributes = new Memory(LibC.STRUCTURE_BYTES);
    private final Memory actions = new Memory(LibC.STRUCTURE_BYTES);

    Spawner() {
        // Not sigfillset, which leaves out the C library's own two signals, and so leaves them ignored.
        byte[] allSignals = new byte[SIGSET_BYTES];
        Arrays.fill(allSignals, (byte) 0xff);
        LibC.posix_spawnattr_init(attributes);
        LibC.posix_spawnattr_setsigdefault(attributes, allSignals);
        LibC.posix_spawnattr_setsigmask(attributes, new byte[SIGSET_BYTES]);
        LibC.posix_spawnattr_setflags(attributes, (short) (SETSIGDEF | SETSIGMASK));

        LibC.posix_spawn_file_actions_init(actions);
        String[] open = new File("/proc/self/fd").list();
        Arrays.stream(open == null ? new String[0] : open)
                .mapToInt(Integer::parseInt)
                .filter(descriptor -> descriptor > LAST_STANDARD_STREAM)
                .forEach(descriptor -> LibC.posix_spawn_file_actions_addclose(actions, descriptor));
    }

    /** Returns the pid. This process moves to the program's directory too, having no further use for its own. */
    int start(Program program) throws StartFailure {
        if (LibC.chdir(LibC.terminated(program.directory())) != 0) {
            String cause = LibC.strerror(Native.getLastError());
            throw new StartFailure(
                    "cannot enter the directory '" + program.directory().toStringUtf8() + "': " + cause);
        }
        int[] pid = new int[1];
        int failure = LibC.ENOENT;
        for (ByteString file : program.candidates()) {
            int error = spawn(pid, file, program.argv(), program.environment());
            if (error == LibC.ENOEXEC) {
                List<ByteString> argv = program.argvThroughShell(file);
                error = spawn(pid, argv.get(0), argv, program.environment());
            }
            if (error == 0) {
                return pid[0];
            }
            if (error != LibC.ENOENT && error != LibC.ENOTDIR) {
                failure = error;
                if (error != LibC.EACCES) {
                    break;
                }
            }
        }
        throw new StartFailure(
                failure == LibC.ENOENT
                        ? "the program '" + program.name() + "', or its interpreter, was not found"
                        : "cannot execute '" + program.name() + "': " + LibC.strerror(failure));
    }

    @Override
    public void close() {
        LibC.posix_spawn_file_actions_destroy(actions);
        actions.close();
        attributes.close();
    }

    /** Returns the errno. */
    private int spawn(int[] pid, ByteString file, List<ByteString> argv, List<ByteString> environment) {
        try (Memory words = toArray(argv);
                Memory variables = toArray(environment)) {
            return LibC.posix_spawn(pid, LibC.terminated(file), actions, attributes, words, variables);
        }
    }

    /** The pointers, a null, and then the strings that they point to. */
    private static Memory toArray(List<ByteString> strings) {
        long offset = (strings.size() + 1L) * Native.POINTER_SIZE;
        Memory block = new Memory(offset
                + strings.stream().mapToLong(string -> string.size() + 1L).sum());
        block.clear();
        for (int at = 0; at < strings.size(); at++) {
            byte[] string = LibC.terminated(strings.get(at));
            block.write(offset, string, 0, string.length);
            block.setPointer((long) at * Native.POINTER_SIZE, block.share(offset));
            offset += string.length;
        }
        return block;
    }
}
