package io.berth.runner.macos;

import io.berth.runner.link.LoopbackTransport;
import io.berth.runner.os.JnaLibrary;
import io.berth.runner.os.OperatingSystem;
import io.berth.runner.os.Processes;
import io.berth.runner.os.Transport;
import io.berth.runner.posix.Detachment;
import io.berth.runner.posix.PosixSpawn;
import io.berth.runner.posix.UnixSocketTransport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** macOS 11 or later. */
public final class MacOs implements OperatingSystem {
    @Override
    public String bootId() {
        return Kernel.text("kern.bootsessionuuid");
    }

    /** On macOS, {@code nanoTime} is {@code mach_absolute_time}, which stands still while the machine sleeps. */
    @Override
    public long uptimeMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    @Override
    public Transport transport(Path directory) {
        UnixSocketTransport socket = new UnixSocketTransport(directory);
        return socket.hasShortAddress() ? socket : new LoopbackTransport(directory);
    }

    @Override
    public Processes becomeSupervisor(Path directory) throws IOException {
        JnaLibrary.prepare(directory);
        Detachment.perform();
        return new MacProcesses(PosixSpawn.forThisLibC(), new Kernel());
    }
}
