package io.berth.product;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A process that a test started, with its output in files. */
record Run(Process process, Path stdoutFile, Path stderrFile) {
    int exitCode() {
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES))
                    .as("ended; stderr so far: %s", stderr())
                    .isTrue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return process.exitValue();
    }

    Run exits(int code) {
        assertThat(exitCode()).as(() -> "exit code; stderr: " + stderr()).isEqualTo(code);
        return this;
    }

    Run succeeds() {
        return exits(0);
    }

    /** Exits 1 with a message that holds these words and no stack trace. */
    Run isRefused(String... words) {
        assertThat(exits(1).stderr()).contains(words).doesNotContain("\tat ", "    at ");
        return this;
    }

    byte[] stdoutBytes() {
        return read(stdoutFile);
    }

    String stdout() {
        return new String(stdoutBytes(), UTF_8);
    }

    String stderr() {
        return new String(read(stderrFile), UTF_8);
    }

    private static byte[] read(Path file) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
