package io.berth.verticles.notifier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import com.google.common.primitives.Bytes;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A running shell line. Closing it before it has exited kills it and all that it started. One thread owns it. */
final class ShellProcess implements AutoCloseable {
    private static final int SIGKILL = 9;
    private static final int TAIL_BYTES = 500;
    private static final int READ_EVERY_MILLIS = 50;

    /** It gives the shell a process group of its own, which still holds a process whose parent has gone. */
    private static final Optional<String> SETSID = Stream.of("/usr/bin/setsid", "/bin/setsid")
            .filter(program -> Files.isExecutable(Path.of(program)))
            .findFirst();

    private final Process process;
    private byte[] stderrTail = new byte[0];

    private ShellProcess(Process process) {
        this.process = process;
    }

    static ShellProcess start(String line, Map<String, String> environment, Path stdin) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(throughShell(line))
                .redirectInput(stdin.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        builder.environment().putAll(environment);
        return new ShellProcess(builder.start());
    }

    /** Returns false if the time is up. */
    boolean awaitExit(Duration timeout) throws IOException, InterruptedException {
        Stopwatch running = Stopwatch.createStarted();
        boolean exited = false;
        while (!exited && running.elapsed().compareTo(timeout) < 0) {
            exited = process.waitFor(READ_EVERY_MILLIS, MILLISECONDS);
            readStderr();
        }
        return exited;
    }

    int exitCode() {
        return process.exitValue();
    }

    String stderrTail() {
        return new String(stderrTail, UTF_8);
    }

    @Override
    public void close() {
        if (process.isAlive()) {
            // Listed first: one that has left the group can be found only while its parent lives.
            List<ProcessHandle> descendants = process.descendants().toList();
            if (SETSID.isPresent()) {
                NativeLibrary.getInstance(Platform.C_LIBRARY_NAME)
                        .getFunction("kill")
                        .invokeInt(new Object[] {-Math.toIntExact(process.pid()), SIGKILL});
            }
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static List<String> throughShell(String line) {
        if (Platform.isWindows()) {
            // Java passes a quoted word on as it is, unless a backslash comes before the last quote.
            return List.of(System.getenv("SystemRoot") + "\\System32\\cmd.exe", "/d", "/s", "/c", "\"" + line + " \"");
        }
        return Stream.concat(SETSID.stream(), Stream.of("/bin/sh", "-c", line)).toList();
    }

    /** Only what is there, because a blocked read could be ended by neither the timeout nor an interrupt. */
    private void readStderr() throws IOException {
        InputStream stderr = process.getErrorStream();
        byte[] all = Bytes.concat(stderrTail, stderr.readNBytes(stderr.available()));
        stderrTail = Arrays.copyOfRange(all, Math.max(0, all.length - TAIL_BYTES), all.length);
    }
}
