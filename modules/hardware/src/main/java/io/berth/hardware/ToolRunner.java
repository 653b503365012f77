package io.berth.hardware;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.berth.config.Durations;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a vendor's tool within a limit on time and on output. A tool that is stuck in a driver can outlive SIGKILL, so
 * none is started while the last one lingers. Used by one thread at a time.
 */
final class ToolRunner {
    /** {@code output} holds both streams. */
    record Result(int exitCode, String output) {}

    private record Run(Process process, Future<byte[]> output) {
        boolean lingers() {
            return process.isAlive() || !output.isDone();
        }
    }

    private final Duration timeLimit;
    private final int maxOutputBytes;
    private @Nullable Run last;

    ToolRunner(Duration timeLimit, int maxOutputBytes) {
        this.timeLimit = timeLimit;
        this.maxOutputBytes = maxOutputBytes;
    }

    Result run(List<String> command) throws ProbeException {
        if (last != null && last.lingers()) {
            throw new ProbeException(
                    "is still stuck from an earlier call (pid " + last.process().pid() + ")");
        }
        Run run = start(command);
        last = run;
        try {
            return finish(run);
        } catch (TimeoutException e) {
            throw new ProbeException("did not answer within " + Durations.format(timeLimit), e);
        } catch (ExecutionException e) {
            throw new ProbeException("could not be read: " + e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProbeException("was interrupted", e);
        } finally {
            kill(run.process());
        }
    }

    private Run start(List<String> command) throws ProbeException {
        Process process;
        try {
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            throw new ProbeException("could not be started: " + e.getMessage(), e);
        }
        // A read from a pipe can be neither timed out nor interrupted, so it needs a thread that may be left behind.
        FutureTask<byte[]> output = new FutureTask<>(() -> {
            process.getOutputStream().close();
            try (InputStream stream = process.getInputStream()) {
                return stream.readNBytes(maxOutputBytes + 1);
            }
        });
        Thread reader = new Thread(output, "berth-probe-output");
        reader.setDaemon(true);
        reader.start();
        return new Run(process, output);
    }

    private Result finish(Run run) throws ProbeException, ExecutionException, InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + timeLimit.toNanos();
        byte[] output = run.output().get(timeLimit.toNanos(), NANOSECONDS);
        if (output.length > maxOutputBytes) {
            throw new ProbeException("wrote more than " + maxOutputBytes + " bytes");
        }
        if (!run.process().waitFor(deadline - System.nanoTime(), NANOSECONDS)) {
            throw new TimeoutException();
        }
        return new Result(run.process().exitValue(), new String(output, UTF_8));
    }

    private static void kill(Process process) {
        if (process.isAlive()) {
            // The tool may be a wrapper script, whose children cannot be found once it is gone.
            List<ProcessHandle> descendants = process.descendants().toList();
            process.toHandle().destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
        }
    }
}
