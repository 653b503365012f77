package io.berth.runner.linux;

import io.berth.runner.os.JnaLibrary;
import io.berth.runner.os.OperatingSystem;
import io.berth.runner.os.Processes;
import io.berth.runner.os.Transport;
import io.berth.runner.posix.Detachment;
import io.berth.runner.posix.Errno;
import io.berth.runner.posix.PosixSpawn;
import io.berth.runner.posix.UnixSocketTransport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Linux with glibc 2.28 or later. Only {@link #becomeSupervisor} loads native code. */
public final class Linux implements OperatingSystem {
    @Override
    public String bootId() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException("Berth needs /proc to run jobs", e);
        }
    }

    /** The effective one. The JDK's own answer is 0 for an account that has no name. */
    public static int uid() {
        String uids = ProcFs.status(ProcFs.SELF, "Uid")
                .orElseThrow(() -> new IllegalStateException("Berth needs /proc to run jobs"));
        return Integer.parseUnsignedInt(uids.split("\t", -1)[1]);
    }

    @Override
    public Transport transport(Path directory) {
        return new UnixSocketTransport(directory);
    }

    @Override
    public Processes becomeSupervisor(Path directory) throws IOException {
        JnaLibrary.prepare(directory);
        Detachment.perform();
        if (LinuxCalls.prctl(LinuxCalls.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) < 0) {
            throw new IOException("cannot become a child subreaper: " + Errno.describe(Errno.last()));
        }
        return new LinuxProcesses(PosixSpawn.forThisLibC(), directory);
    }
}
