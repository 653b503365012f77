package io.berth.runner.macos;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import io.berth.runner.posix.Errno;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The process table, by sysctl and libproc. */
final class Kernel implements ProcessTable {
    private static final int CTL_KERN = 1;
    private static final int KERN_PROC = 14;
    private static final int KERN_PROC_ALL = 0;
    private static final int KERN_PROC_PID = 1;
    private static final int KERN_PROCARGS2 = 49;
    private static final int RUSAGE_INFO_V2 = 2;
    private static final int PATH_BYTES = 4096;
    private static final int VALUE_BYTES = 64;

    /** The table may outgrow its buffer between the question for its size and the one for its content. */
    private static final int TRIES = 10;

    private static final int SPARE_BYTES = 64 * Structures.PROCESS_BYTES;

    static {
        Native.register(Kernel.class, NativeLibrary.getProcess());
    }

    /** Not mach_timebase_info, which under Rosetta does not describe the kernel's ticks. */
    private final long ticksPerSecond = ByteBuffer.wrap(named("hw.tbfrequency"))
            .order(ByteOrder.LITTLE_ENDIAN)
            .getLong();

    static String text(String name) {
        return Native.toString(named(name));
    }

    /** Throws rather than answer "no processes" by mistake, which would free the GPUs of every attempt. */
    @Override
    public List<Row> all() {
        for (int tried = 0; tried < TRIES; tried++) {
            Optional<byte[]> table = read(CTL_KERN, KERN_PROC, KERN_PROC_ALL);
            if (table.isPresent()) {
                return Structures.rows(table.get());
            }
        }
        throw new IllegalStateException("Cannot list the processes: " + Errno.describe(Errno.last()));
    }

    @Override
    public Optional<Row> find(int pid) {
        return read(CTL_KERN, KERN_PROC, KERN_PROC_PID, pid)
                .flatMap(row -> Structures.rows(row).stream().findFirst());
    }

    /** The environment of Apple's own protected programs, such as /bin/sh, reads as empty. */
    @Override
    public Optional<String> mark(int pid) {
        return read(CTL_KERN, KERN_PROCARGS2, pid).map(Structures::mark);
    }

    @Override
    public String program(int pid) {
        byte[] buffer = new byte[PATH_BYTES];
        String path =
                new String(buffer, 0, Math.max(0, proc_pidpath(pid, buffer, buffer.length)), StandardCharsets.UTF_8);
        return path.substring(path.lastIndexOf('/') + 1);
    }

    @Override
    public Optional<Use> use(int pid) {
        byte[] usage = new byte[Structures.USAGE_BYTES];
        return proc_pid_rusage(pid, RUSAGE_INFO_V2, usage) == 0
                ? Optional.of(Structures.use(usage, ticksPerSecond))
                : Optional.empty();
    }

    private static Optional<byte[]> read(int... name) {
        long[] size = new long[1];
        if (sysctl(name, name.length, null, size, 0, 0) != 0) {
            return Optional.empty();
        }
        // The kernel refuses a buffer for arguments that is larger than they could ever be.
        size[0] += name[1] == KERN_PROCARGS2 ? Integer.BYTES : SPARE_BYTES;
        byte[] content = new byte[Math.toIntExact(size[0])];
        return sysctl(name, name.length, content, size, 0, 0) == 0
                ? Optional.of(Arrays.copyOf(content, (int) size[0]))
                : Optional.empty();
    }

    /** Padded with zeros. */
    private static byte[] named(String name) {
        byte[] value = new byte[VALUE_BYTES];
        if (sysctlbyname(name, value, new long[] {value.length}, 0, 0) != 0) {
            throw new IllegalStateException("Cannot read " + name + ": " + Errno.describe(Errno.last()));
        }
        return value;
    }

    private static native int sysctl(
            int[] name, int length, byte @Nullable [] content, long[] size, long newContent, long newSize);

    private static native int sysctlbyname(String name, byte[] content, long[] size, long newContent, long newSize);

    private static native int proc_pidpath(int pid, byte[] path, int size);

    private static native int proc_pid_rusage(int pid, int flavor, byte[] usage);
}
