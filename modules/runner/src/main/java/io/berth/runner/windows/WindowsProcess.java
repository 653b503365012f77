package io.berth.runner.windows;

import io.berth.api.Exits;
import io.berth.api.records.Exit;
import java.util.Optional;
import java.util.function.ToLongFunction;

/** An open process. Its pid cannot pass to another until it is closed. */
record WindowsProcess(long handle, int pid) implements AutoCloseable {
    /** To wait for it, ask about it, and put it into a Job Object. */
    private static final int ACCESS = 0x100000 | 0x1000 | 0x100 | 0x1;

    private static final int WAIT_TIMEOUT = 0x102;
    private static final int FOR_EVER = -1;
    private static final int CTRL_BREAK_EVENT = 1;

    // PROCESS_MEMORY_COUNTERS, in words of eight bytes.
    private static final int COUNTER_WORDS = 9;
    private static final int WORKING_SET = 2;
    private static final int COMMITTED = 7;

    static Optional<WindowsProcess> open(int pid) {
        long handle = Win32.OpenProcess(ACCESS, false, pid);
        return handle == Win32.NO_HANDLE ? Optional.empty() : Optional.of(new WindowsProcess(handle, pid));
    }

    /** Applies a question to a process, unless it has gone. */
    static long ask(int pid, ToLongFunction<WindowsProcess> question, long ifGone) {
        try (WindowsProcess process = open(pid).orElse(null)) {
            return process == null ? ifGone : question.applyAsLong(process);
        }
    }

    long birth() {
        long[] creation = new long[1];
        Win32.GetProcessTimes(handle, creation, new long[1], new long[1], new long[1]);
        return creation[0];
    }

    boolean isRunning() {
        return Win32.WaitForSingleObject(handle, 0) == WAIT_TIMEOUT;
    }

    /** Blocks until it has ended. */
    Exit awaitExit() {
        int[] code = new int[1];
        Win32.WaitForSingleObject(handle, FOR_EVER);
        return Win32.GetExitCodeProcess(handle, code)
                ? Exit.newBuilder().setKind(Exit.Kind.EXITED).setCode(code[0]).build()
                : Exits.withoutStatus(Exit.Kind.UNKNOWN, Win32.describe(Win32.lastError()));
    }

    /** The working set also counts what is shared, and the commitment what was never touched. The lesser is nearest. */
    long memoryBytes() {
        long[] counters = new long[COUNTER_WORDS];
        Win32.K32GetProcessMemoryInfo(handle, counters, counters.length * Long.BYTES);
        return Math.min(counters[WORKING_SET], counters[COMMITTED]);
    }

    /** Sends Ctrl-Break to the group that it leads, which takes joining its console. False if it has none. */
    boolean interruptGroup() {
        Win32.FreeConsole();
        boolean sent = Win32.AttachConsole(pid) && Win32.GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, pid);
        Win32.FreeConsole();
        return sent;
    }

    @Override
    public void close() {
        Win32.CloseHandle(handle);
    }
}
