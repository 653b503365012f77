package io.berth.runner.posix;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import java.util.Optional;

/**
 * A child that has been collected.
 *
 * @param cpuMillis user and system time, with that of the children that it collected
 */
public record Reaped(int pid, Exit exit, long cpuMillis) {
    private static final int ANY_CHILD = -1;

    /** Empty unless a child has ended. */
    public static Optional<Reaped> any() {
        return collect(ANY_CHILD, LibC.WNOHANG);
    }

    /** Blocks until that child has ended. */
    public static Reaped await(int child) {
        return collect(child, 0)
                .orElseGet(() -> new Reaped(
                        child, Exits.withoutStatus(Exit.Kind.UNKNOWN, "its supervisor could not wait for it"), 0));
    }

    private static Optional<Reaped> collect(int wanted, int options) {
        int[] status = new int[1];
        long[] resourceUsage = new long[LibC.RUSAGE_WORDS];
        int pid;
        do {
            pid = LibC.wait4(wanted, status, options, resourceUsage);
        } while (Errno.of(pid) == Errno.EINTR);
        return pid <= 0 ? Optional.empty() : Optional.of(new Reaped(pid, decode(status[0]), cpuMillis(resourceUsage)));
    }

    /** The structure begins with the user and the system time, each in seconds and microseconds. On macOS those are an int and padding. */
    private static long cpuMillis(long[] resourceUsage) {
        return (resourceUsage[0] + resourceUsage[2]) * 1000 + ((int) resourceUsage[1] + (int) resourceUsage[3]) / 1000;
    }

    private static Exit decode(int status) {
        int signal = status & 0x7f;
        return signal == 0
                ? Exit.newBuilder()
                        .setKind(Exit.Kind.EXITED)
                        .setCode((status >> 8) & 0xff)
                        .build()
                : Exit.newBuilder()
                        .setKind(Exit.Kind.SIGNALLED)
                        .setSignal(signal)
                        .build();
    }
}
