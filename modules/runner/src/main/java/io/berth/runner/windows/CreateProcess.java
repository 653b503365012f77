package io.berth.runner.windows;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import com.sun.jna.WString;
import io.berth.runner.os.StartException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Creates a process inside a Job Object, with no window and no handles but its own. There is no moment at which it is
 * outside. Any thread may call it.
 */
final class CreateProcess {
    private static final int NEW_PROCESS_GROUP = 0x200;
    private static final int UNICODE_ENVIRONMENT = 0x400;
    private static final int EXTENDED_STARTUPINFO = 0x80000;
    private static final int NO_WINDOW = 0x8000000;

    private static final long HANDLE_LIST = 0x20002;
    private static final long JOB_LIST = 0x2000D;

    /** More than a list of two attributes takes. */
    private static final int ATTRIBUTE_LIST_BYTES = 256;

    // STARTUPINFOEXW, in bytes.
    private static final int STARTUP_BYTES = 112;
    private static final int STARTUP_FLAGS = 60;
    private static final int STANDARD_HANDLES = 80;
    private static final int ATTRIBUTE_LIST = 104;

    /** The way to show a window stays 0, which hides that of a program that has one. */
    private static final int USE_SHOW_WINDOW_AND_STANDARD_HANDLES = 0x101;

    private CreateProcess() {}

    static WindowsProcess start(WindowsCommand command, JobStreams streams, JobObject job) throws StartException {
        long keptByJob = job.inheritableHandle();
        try (Memory handles = arrayOf(Stream.concat(streams.handles().stream(), Stream.of(keptByJob))
                        .toList());
                Memory jobs = arrayOf(List.of(job.handle()));
                Memory attributes = new Memory(ATTRIBUTE_LIST_BYTES);
                Memory startup = new Memory(STARTUP_BYTES)) {
            Win32.require(
                    Win32.InitializeProcThreadAttributeList(attributes, 2, 0, new long[] {attributes.size()}),
                    "prepare a process");
            try {
                add(attributes, HANDLE_LIST, handles);
                add(attributes, JOB_LIST, jobs);
                startup.clear();
                startup.setInt(0, STARTUP_BYTES);
                startup.setInt(STARTUP_FLAGS, USE_SHOW_WINDOW_AND_STANDARD_HANDLES);
                startup.write(STANDARD_HANDLES, new long[] {streams.stdin(), streams.stdout(), streams.stderr()}, 0, 3);
                startup.setPointer(ATTRIBUTE_LIST, attributes);
                return call(command, startup);
            } finally {
                Win32.DeleteProcThreadAttributeList(attributes);
            }
        } finally {
            Win32.CloseHandle(keptByJob);
        }
    }

    private static WindowsProcess call(WindowsCommand command, Pointer startup) throws StartException {
        long[] processThreadAndIds = new long[3];
        if (!Win32.CreateProcessW(
                new WString(command.program().toString()),
                (command.line() + "\0").toCharArray(),
                0,
                0,
                true,
                NEW_PROCESS_GROUP | UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO | NO_WINDOW,
                command.variables().block(),
                new WString(command.directory().toString()),
                startup,
                processThreadAndIds)) {
            throw explain(Win32.lastError(), command);
        }
        Win32.CloseHandle(processThreadAndIds[1]);
        return new WindowsProcess(processThreadAndIds[0], (int) processThreadAndIds[2]);
    }

    private static StartException explain(int error, WindowsCommand command) {
        String program = StartException.quote(command.program().toString());
        return switch (error) {
            case Win32.ERROR_NOT_ENOUGH_MEMORY,
                    Win32.ERROR_OUTOFMEMORY,
                    Win32.ERROR_NO_SYSTEM_RESOURCES,
                    Win32.ERROR_COMMITMENT_LIMIT -> StartException.ofNode("the node is out of memory");
            case Win32.ERROR_BAD_EXE_FORMAT -> StartException.ofJob(program + " is not a program for this Windows");
            default ->
                StartException.ofJob("cannot execute " + program + " in "
                        + StartException.quote(command.directory().toString()) + ": " + Win32.describe(error));
        };
    }

    private static void add(Pointer attributes, long attribute, Memory value) throws StartException {
        Win32.require(
                Win32.UpdateProcThreadAttribute(attributes, 0, attribute, value, value.size(), 0, 0),
                "prepare a process");
    }

    private static Memory arrayOf(List<Long> handles) {
        Memory array = new Memory((long) handles.size() * Long.BYTES);
        array.write(0, handles.stream().mapToLong(Long::longValue).toArray(), 0, handles.size());
        return array;
    }
}
