package io.berth.hardware;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.berth.api.Text;
import io.berth.config.Durations;
import io.berth.config.Subprocesses;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs a vendor's tool within a limit on time and on output. A tool that is stuck in a driver can outlive SIGKILL, so
 * none is started while the last one lingers. Used by one thread at a time.
 */
final class ToolRunner {
    /** An NVIDIA card takes up to about 100 KiB. */
    private static final int MAX_OUTPUT_BYTES = 16 << 20;

    private static final int MAX_QUOTED_CHARACTERS = 200;

    /** {@code output} holds both streams. */
    record Result(int exitCode, String output) {
        String failure() {
            return "exited with code " + exitCode + complaintIn(output);
        }
    }

    private record Run(Process process, Future<byte[]> output) {
        boolean lingers() {
            return process.isAlive() || !output.isDone();
        }
    }

    private final Duration timeLimit;
    private @Nullable Run last;

    ToolRunner(Duration timeLimit) {
        this.timeLimit = timeLimit;
    }

    static String silence(Duration time) {
        return "has not answered for " + Durations.format(time);
    }

    /** The line that most likely says what is wrong, in brackets after a space; empty if there is none. */
    static String complaintIn(String output) {
        List<String> lines = output.lines()
                .map(line -> line.replaceAll("\\p{Cntrl}", " ").strip())
                .filter(line -> line.length() > 1 && !line.startsWith("<"))
                .toList();
        if (lines.isEmpty()) {
            return "";
        }
        String complaint = lines.stream()
                .filter(line -> line.startsWith("ERROR"))
                .findFirst()
                .orElse(lines.get(lines.get(0).startsWith("Traceback") ? lines.size() - 1 : 0));
        return " (" + Text.abbreviate(complaint, MAX_QUOTED_CHARACTERS) + ")";
    }

    Result run(List<String> command) throws ProbeException {
        return run(command, true);
    }

    String firstLine(List<String> command) throws ProbeException {
        return run(command, false).output();
    }

    private Result run(List<String> command, boolean toTheEnd) throws ProbeException {
        if (last != null && last.lingers()) {
            throw new ProbeException(silence(timeLimit) + " and cannot be killed (pid "
                    + last.process().pid() + ")");
        }
        Run run = start(command, toTheEnd);
        last = run;
        try {
            return finish(run, toTheEnd);
        } catch (TimeoutException e) {
            throw new ProbeException(silence(timeLimit), e);
        } catch (ExecutionException e) {
            throw new ProbeException("could not be read: " + e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ProbeException("was interrupted", e);
        } finally {
            Subprocesses.killWithDescendants(run.process());
        }
    }

    private static Run start(List<String> command, boolean toTheEnd) throws ProbeException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        // Some tools obey the masks and some do not. Berth needs every card from each, and applies the masks itself.
        builder.environment().keySet().removeAll(GpuBinding.VARIABLES);
        Process process;
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new ProbeException("could not be started: " + e.getMessage(), e);
        }
        Future<byte[]> output = Subprocesses.onPipe(() -> {
            process.getOutputStream().close();
            try (InputStream stream = process.getInputStream()) {
                return toTheEnd ? stream.readNBytes(MAX_OUTPUT_BYTES + 1) : readLine(stream);
            }
        });
        return new Run(process, output);
    }

    private static byte[] readLine(InputStream stream) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = stream.read();
                next >= 0 && next != '\n' && line.size() <= MAX_OUTPUT_BYTES;
                next = stream.read()) {
            line.write(next);
        }
        return line.toByteArray();
    }

    private Result finish(Run run, boolean toTheEnd)
            throws ProbeException, ExecutionException, InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + timeLimit.toNanos();
        byte[] output = run.output().get(timeLimit.toNanos(), NANOSECONDS);
        if (output.length > MAX_OUTPUT_BYTES) {
            throw new ProbeException("wrote more than " + MAX_OUTPUT_BYTES + " bytes");
        }
        if (!toTheEnd) {
            Subprocesses.killWithDescendants(run.process());
        }
        if (!run.process().waitFor(deadline - System.nanoTime(), NANOSECONDS)) {
            throw new TimeoutException();
        }
        return new Result(run.process().exitValue(), new String(output, UTF_8));
    }
}
