package io.berth.runner.windows;

import com.sun.jna.WString;
import io.berth.runner.os.StartException;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The kernel's container for an attempt's processes, which none of them can leave. It bears the attempt's mark as its
 * name, so a later supervisor can open it. Closing it ends no process.
 */
final class JobObject implements AutoCloseable {
    // Each kind of information, with its structure in words of eight bytes.
    private static final int ACCOUNTING = 1;
    private static final int ACCOUNTING_WORDS = 6;
    private static final int USER_TIME = 0;
    private static final int KERNEL_TIME = 1;
    private static final int ACTIVE_PROCESSES = 5;

    private static final int PROCESS_LIST = 3;
    private static final int COMPLETION_PORT = 7;

    private static final int LIMITS = 9;
    private static final int LIMITS_WORDS = 18;
    private static final int LIMIT_FLAGS = 2;
    private static final int MEMORY_LIMIT = 15;
    private static final int PEAK_MEMORY = 17;

    private static final int LIMIT_JOB_MEMORY = 0x200;
    private static final int MESSAGE_JOB_MEMORY_LIMIT = 10;
    private static final int QUERY_ACCESS = 0x4;
    private static final int TIME_UNITS_PER_MILLISECOND = 10_000;
    private static final int MAX_LISTED_PROCESSES = 1 << 16;
    private static final int KILLED_EXIT_CODE = 1;

    private final long handle;
    private long port = Win32.NO_HANDLE;
    private boolean refusedMemory;

    private JobObject(long handle) {
        this.handle = handle;
    }

    /** Opens the one of that mark, or makes it. */
    static JobObject of(String mark) throws StartException {
        long handle = Win32.CreateJobObjectW(0, new WString("Global\\berth-" + mark));
        Win32.require(handle != Win32.NO_HANDLE, "make a Job Object");
        return new JobObject(handle);
    }

    long handle() {
        return handle;
    }

    /** For the job to inherit, since the name lasts only while some process has a handle. The caller closes it. */
    long inheritableHandle() throws StartException {
        long[] copy = new long[1];
        Win32.require(
                Win32.DuplicateHandle(Win32.THIS_PROCESS, handle, Win32.THIS_PROCESS, copy, QUERY_ACCESS, true, 0),
                "share a Job Object");
        return copy[0];
    }

    void capMemory(long bytes) throws StartException {
        long[] limits = new long[LIMITS_WORDS];
        limits[LIMIT_FLAGS] = LIMIT_JOB_MEMORY;
        limits[MEMORY_LIMIT] = bytes;
        Win32.require(set(LIMITS, limits), "limit a Job Object's memory");
        Win32.require(listen(), "listen to a Job Object");
    }

    /** Takes the place of an earlier supervisor. */
    void resume(Optional<WindowsProcess> first) {
        if (!hasProcesses()) {
            // The job has closed its handle, so this object is a new one.
            first.ifPresent(process -> Win32.AssignProcessToJobObject(handle, process.handle()));
        } else if (query(LIMITS, LIMITS_WORDS)[MEMORY_LIMIT] > 0) {
            set(COMPLETION_PORT, new long[2]);
            listen();
        }
    }

    boolean hasProcesses() {
        return (int) query(ACCOUNTING, ACCOUNTING_WORDS)[ACTIVE_PROCESSES] > 0;
    }

    IntStream pids() {
        // The first word holds two counts: of the processes, and of those that fitted into the list.
        int room = (int) query(ACCOUNTING, ACCOUNTING_WORDS)[ACTIVE_PROCESSES] * 2 + 1;
        long[] list = query(PROCESS_LIST, 1 + Math.min(room, MAX_LISTED_PROCESSES));
        return Arrays.stream(list, 1, 1 + (int) (list[0] >>> Integer.SIZE)).mapToInt(pid -> (int) pid);
    }

    long cpuMillis() {
        long[] accounting = query(ACCOUNTING, ACCOUNTING_WORDS);
        return (accounting[USER_TIME] + accounting[KERNEL_TIME]) / TIME_UNITS_PER_MILLISECOND;
    }

    long peakCommittedBytes() {
        return query(LIMITS, LIMITS_WORDS)[PEAK_MEMORY];
    }

    /** Windows kills nothing at the cap. It refuses the memory, and leaves a message. */
    boolean hasRefusedMemory() {
        int[] message = new int[1];
        while (port != Win32.NO_HANDLE && Win32.GetQueuedCompletionStatus(port, message, new long[1], new long[1], 0)) {
            refusedMemory |= message[0] == MESSAGE_JOB_MEMORY_LIMIT;
        }
        return refusedMemory;
    }

    void kill() {
        Win32.TerminateJobObject(handle, KILLED_EXIT_CODE);
    }

    @Override
    public void close() {
        Win32.CloseHandle(handle);
        if (port != Win32.NO_HANDLE) {
            Win32.CloseHandle(port);
        }
    }

    private boolean listen() {
        port = Win32.CreateIoCompletionPort(Win32.INVALID_HANDLE, Win32.NO_HANDLE, 0, 1);
        return port != Win32.NO_HANDLE && set(COMPLETION_PORT, new long[] {0, port});
    }

    private boolean set(int kind, long[] information) {
        return Win32.SetInformationJobObject(handle, kind, information, information.length * Long.BYTES);
    }

    /** Throws rather than answer "no processes" by mistake, which would free the attempt's GPUs. */
    private long[] query(int kind, int words) {
        long[] information = new long[words];
        if (!Win32.QueryInformationJobObject(handle, kind, information, words * Long.BYTES, 0)
                && Win32.lastError() != Win32.ERROR_MORE_DATA) {
            throw new IllegalStateException("Cannot ask a Job Object: " + Win32.describe(Win32.lastError()));
        }
        return information;
    }
}
