package io.berth.runner;

import io.berth.runner.os.OperatingSystem;
import io.berth.runner.os.Transport;
import io.berth.runner.server.OutputFile;
import java.io.IOException;
import java.nio.channels.ByteChannel;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Reaches the supervisor of a directory, starting one if none answers. It blocks. */
final class Launcher {
    private static final int START_SECONDS = 60;
    private static final int EXIT_SECONDS = 3;
    private static final int RETRY_MILLIS = 5;

    /** The locale, so that both sides spell paths alike, and what Java needs to run. No secrets, and no JVM options meant for the daemon. */
    private static final Set<String> INHERITED_VARIABLES =
            Set.of("LANG", "LC_ALL", "LC_CTYPE", "LOCPATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "TEMP", "TMP");

    private final OperatingSystem system;
    private final Path directory;
    private final Transport transport;
    private final OutputFile output;

    Launcher(OperatingSystem system, Path directory) {
        this.system = system;
        this.directory = directory;
        this.transport = system.transport(directory);
        this.output = new OutputFile(directory);
    }

    ByteChannel connect() throws IOException, InterruptedException {
        try {
            return transport.connect();
        } catch (IOException nobodyListens) {
            return connectTo(start());
        }
    }

    /** Gives the supervisor a moment to exit. It stays if a launch has just reached it. */
    void awaitExit() throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(EXIT_SECONDS);
        while (SupervisorCommand.anyRunsUnder(directory) && System.nanoTime() - deadline < 0) {
            Thread.sleep(RETRY_MILLIS);
        }
    }

    private Process start() throws IOException {
        try {
            system.makePrivate(directory);
        } catch (IOException e) {
            throw new IOException("cannot make the supervisor's directory: " + e, e);
        }
        ProcessBuilder builder = new ProcessBuilder(SupervisorCommand.of(SupervisorCommand.ownClassPath(), directory))
                .directory(directory.getRoot().toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.redirect());
        builder.environment().keySet().removeIf(name -> !INHERITED_VARIABLES.contains(name.toUpperCase(Locale.ROOT)));
        Process process = builder.start();
        process.getOutputStream().close();
        return process;
    }

    private ByteChannel connectTo(Process process) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(START_SECONDS);
        while (true) {
            boolean exited = process.waitFor(RETRY_MILLIS, TimeUnit.MILLISECONDS);
            try {
                return transport.connect();
            } catch (IOException e) {
                if (exited) {
                    throw new IOException(
                            "the supervisor exited with code " + process.exitValue() + " as it started; see "
                                    + output.path(),
                            e);
                }
                if (System.nanoTime() - deadline > 0) {
                    process.destroyForcibly();
                    throw new IOException(
                            "the supervisor did not start within " + START_SECONDS + " s; see " + output.path(), e);
                }
            }
        }
    }
}
