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

/** macOS 11 or later. */
public final class MacOs implements OperatingSystem {
    @Override
    public String bootId() {
        return Kernel.text("kern.bootsessionuuid");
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
