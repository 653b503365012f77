package io.berth.runner.windows;

import com.sun.jna.WString;
import io.berth.runner.os.LogSpace;
import io.berth.runner.os.StartException;
import io.berth.runner.wire.ProcessSpec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The inheritable handles that become a job's stdin, stdout and stderr. The last two are one if it named an output. */
record JobStreams(long stdin, long stdout, long stderr) implements AutoCloseable {
    private static final int GENERIC_READ = 0x80000000;
    private static final int GENERIC_WRITE = 0x40000000;

    /** Others may read, write, rename and delete it meanwhile, as on Unix. */
    private static final int SHARE_ALL = 0x7;

    private static final int CREATE_ALWAYS = 2;
    private static final int OPEN_EXISTING = 3;
    private static final int HANDLE_FLAG_INHERIT = 1;

    static JobStreams open(ProcessSpec spec) throws StartException {
        List<Long> opened = new ArrayList<>();
        try {
            long stdin = Win32.CreateFileW(new WString("NUL"), GENERIC_READ, SHARE_ALL, 0, OPEN_EXISTING, 0, 0);
            Win32.require(stdin != Win32.INVALID_HANDLE, "open NUL");
            opened.add(stdin);
            // Also beside an output, where it stays empty and bears the date by which the attempt's logs expire.
            long stderr = createLog(Path.of(spec.getStderrPath()));
            opened.add(stderr);
            LogSpace.require(new File(spec.getStderrPath()));
            long stdout =
                    spec.hasOutput() ? new OutputPointer(spec).create() : createLog(Path.of(spec.getStdoutPath()));
            JobStreams streams = new JobStreams(stdin, stdout, spec.hasOutput() ? stdout : stderr);
            opened.removeAll(streams.handles());
            streams.handles()
                    .forEach(handle -> Win32.SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
            return streams;
        } finally {
            opened.forEach(Win32::CloseHandle);
        }
    }

    /** Makes or empties a file, and returns its handle. */
    static long create(Path file) throws IOException {
        Path folder = file.getParent();
        if (folder != null && !Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        long handle =
                Win32.CreateFileW(new WString(ofAnyLength(file)), GENERIC_WRITE, SHARE_ALL, 0, CREATE_ALWAYS, 0, 0);
        if (handle == Win32.INVALID_HANDLE) {
            throw new IOException(Win32.describe(Win32.lastError()));
        }
        return handle;
    }

    Set<Long> handles() {
        return new LinkedHashSet<>(List.of(stdin, stdout, stderr));
    }

    @Override
    public void close() {
        handles().forEach(Win32::CloseHandle);
    }

    private static long createLog(Path log) throws StartException {
        try {
            return create(log);
        } catch (IOException e) {
            throw StartException.ofNode(
                    "cannot create the log " + StartException.quote(log.toString()) + ": " + e.getMessage());
        }
    }

    /** Without its prefix, a path may have only 259 characters. With it, NUL would be a file and not the device. */
    private static String ofAnyLength(Path file) {
        String path = file.toString();
        if (path.length() < 260) {
            return path;
        }
        return path.startsWith("\\\\") ? "\\\\?\\UNC" + path.substring(1) : "\\\\?\\" + path;
    }
}
