package io.berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/** A shell script that serves from a directory of its own until its stdin closes, as it does when the tests die. */
final class LoopbackServer implements AutoCloseable {
    /** Short, for Unix sockets, and open to every account. */
    final Path directory;

    private final Process process;

    /** @param script run in that directory; it prints "ready" and then reads a line */
    LoopbackServer(Map<String, String> variables, String script) throws IOException {
        directory = Files.createTempDirectory(Path.of("/tmp"), "berth-server-");
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path errors = directory.resolve("errors");
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(directory.toFile())
                .redirectError(errors.toFile());
        builder.environment().putAll(variables);
        process = builder.start();
        if (!"ready".equals(process.inputReader(UTF_8).readLine())) {
            throw new IOException("The server did not start: " + Files.readString(errors));
        }
    }

    /** Starts a command in the server's directory. */
    Run run(List<String> command) {
        try {
            Path stdout = Files.createTempFile(directory, "run", ".out");
            Path stderr = Files.createTempFile(directory, "run", ".err");
            return new Run(
                    new ProcessBuilder(command)
                            .directory(directory.toFile())
                            .redirectInput(new File("/dev/null"))
                            .redirectOutput(stdout.toFile())
                            .redirectError(stderr.toFile())
                            .start(),
                    stdout,
                    stderr);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        Machine.eventually(() -> !process.isAlive());
        run(List.of("rm", "-rf", directory.toString())).process().onExit().join();
    }
}
