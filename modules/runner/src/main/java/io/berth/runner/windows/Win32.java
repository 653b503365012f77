package io.berth.runner.windows;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.WString;
import io.berth.runner.os.StartException;

/** The calls into kernel32. Handles are numbers, and structures have the layout that amd64 and arm64 share. */
final class Win32 {
    static final long NO_HANDLE = 0;
    static final long INVALID_HANDLE = -1;
    static final long THIS_PROCESS = -1;

    static final int ERROR_NOT_ENOUGH_MEMORY = 8;
    static final int ERROR_OUTOFMEMORY = 14;
    static final int ERROR_BAD_EXE_FORMAT = 193;
    static final int ERROR_MORE_DATA = 234;
    static final int ERROR_NO_SYSTEM_RESOURCES = 1450;
    static final int ERROR_COMMITMENT_LIMIT = 1455;

    private static final int FROM_SYSTEM_WITHOUT_INSERTS = 0x1200;
    private static final int MESSAGE_CHARACTERS = 512;

    static {
        Native.register(Win32.class, NativeLibrary.getInstance("kernel32"));
    }

    private Win32() {}

    /** Of this thread's last native call. */
    static int lastError() {
        return Native.getLastError();
    }

    /** As a clause. */
    static String describe(int error) {
        char[] buffer = new char[MESSAGE_CHARACTERS];
        int length = FormatMessageW(FROM_SYSTEM_WITHOUT_INSERTS, 0, error, 0, buffer, buffer.length, 0);
        String text = new String(buffer, 0, length).strip().replace("%1", "it").replaceFirst("\\.$", "");
        return text.isEmpty()
                ? "error " + error
                : Character.toLowerCase(text.charAt(0)) + text.substring(1) + " (error " + error + ")";
    }

    /** For a call that has just returned, and whose failure is no fault of the job. */
    static void require(boolean succeeded, String action) throws StartException {
        if (!succeeded) {
            int error = lastError();
            throw StartException.ofNode("cannot " + action + ": " + describe(error));
        }
    }

    static native int FormatMessageW(
            int flags, long source, int message, int language, char[] buffer, int size, long arguments);

    static native int SetErrorMode(int mode);

    static native boolean CloseHandle(long handle);

    static native boolean DuplicateHandle(
            long fromProcess, long handle, long toProcess, long[] copy, int access, boolean inheritable, int options);

    static native boolean SetHandleInformation(long handle, int mask, int flags);

    static native long CreateFileW(
            WString path, int access, int sharing, long security, int disposition, int flags, long template);

    static native boolean InitializeProcThreadAttributeList(Pointer list, int count, int flags, long[] size);

    static native boolean UpdateProcThreadAttribute(
            Pointer list, int flags, long attribute, Pointer value, long size, long previous, long returnedSize);

    static native void DeleteProcThreadAttributeList(Pointer list);

    static native boolean CreateProcessW(
            WString program,
            char[] commandLine,
            long processSecurity,
            long threadSecurity,
            boolean inheritHandles,
            int flags,
            char[] environment,
            WString directory,
            Pointer startup,
            long[] created);

    static native long OpenProcess(int access, boolean inheritable, int pid);

    static native int WaitForSingleObject(long handle, int millis);

    static native boolean GetExitCodeProcess(long process, int[] code);

    static native boolean GetProcessTimes(long process, long[] creation, long[] exit, long[] kernel, long[] user);

    static native boolean K32GetProcessMemoryInfo(long process, long[] counters, int size);

    static native long CreateJobObjectW(long security, WString name);

    static native boolean AssignProcessToJobObject(long job, long process);

    static native boolean SetInformationJobObject(long job, int kind, long[] information, int size);

    static native boolean QueryInformationJobObject(
            long job, int kind, long[] information, int size, long returnedSize);

    static native boolean TerminateJobObject(long job, int exitCode);

    static native long CreateIoCompletionPort(long file, long existingPort, long key, int threads);

    static native boolean GetQueuedCompletionStatus(long port, int[] message, long[] key, long[] detail, int millis);

    static native boolean FreeConsole();

    static native boolean AttachConsole(int pid);

    static native boolean GenerateConsoleCtrlEvent(int event, int group);
}
