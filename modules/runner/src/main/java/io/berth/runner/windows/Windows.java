package io.berth.runner.windows;

import com.sun.jna.NativeLibrary;
import io.berth.runner.link.LoopbackTransport;
import io.berth.runner.os.JnaLibrary;
import io.berth.runner.os.OperatingSystem;
import io.berth.runner.os.Processes;
import io.berth.runner.os.Transport;
import java.nio.file.Path;

/** 64-bit Windows 10, Windows Server 2016 or later. */
public final class Windows implements OperatingSystem {
    /** No dialog for a missing library, a crash or an empty drive, which nobody would answer. Jobs inherit it. */
    private static final int NO_ERROR_DIALOGS = 0x8003;

    private static final int SYSTEM_TIME_OF_DAY_INFORMATION = 3;
    private static final int TIME_OF_DAY_WORDS = 6;
    private static final int BOOT_TIME = 0;
    private static final int BOOT_TIME_BIAS = 4;

    /** Setting the clock moves the time of the boot and its bias alike, so their difference stays. */
    @Override
    public String bootId() {
        long[] times = new long[TIME_OF_DAY_WORDS];
        int status = NativeLibrary.getInstance("ntdll")
                .getFunction("NtQuerySystemInformation")
                .invokeInt(new Object[] {SYSTEM_TIME_OF_DAY_INFORMATION, times, times.length * Long.BYTES, 0L});
        if (status != 0) {
            throw new IllegalStateException(
                    "Windows does not tell when it booted: status 0x" + Integer.toHexString(status));
        }
        return Long.toHexString(times[BOOT_TIME] - times[BOOT_TIME_BIAS]);
    }

    @Override
    public Transport transport(Path directory) {
        return new LoopbackTransport(directory);
    }

    /** Java starts a child with a hidden console of its own, so the supervisor has left the terminal already. */
    @Override
    public Processes becomeSupervisor(Path directory) {
        JnaLibrary.prepare(directory);
        Win32.SetErrorMode(NO_ERROR_DIALOGS);
        return new WindowsProcesses();
    }
}
