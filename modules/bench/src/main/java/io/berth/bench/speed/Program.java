package io.berth.bench.speed;

import com.google.common.math.Quantiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** A command line. It inherits none of the caller's Berth or Slurm variables, which could point it at a cluster in use. */
record Program(Path directory, List<String> words, Map<String, String> variables) {
    Program with(String... moreWords) {
        return new Program(
                directory, Stream.concat(words.stream(), Stream.of(moreWords)).toList(), variables);
    }

    Program where(String name, String value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(name, value);
        return new Program(directory, words, more);
    }

    /** Runs it to its end, which must be a success, and returns what it printed. */
    String run() {
        try {
            Path output = Files.createTempFile(directory, "run", ".out");
            Path errors = Files.createTempFile(directory, "run", ".err");
            Process process = builder()
                    .redirectOutput(output.toFile())
                    .redirectError(errors.toFile())
                    .start();
            if (!process.waitFor(Stage.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                process.destroyForcibly();
                throw new BenchException(words + " did not end in time");
            }
            if (process.exitValue() != 0) {
                throw new BenchException(words + " exited " + process.exitValue() + ": "
                        + Files.readString(errors).strip());
            }
            return Files.readString(output).strip();
        } catch (IOException e) {
            throw new BenchException("cannot run " + words, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BenchException("stopped waiting for " + words, e);
        }
    }

    /** Each use runs it that many times, and gives the median in milliseconds. */
    DoubleSupplier timed(int runs) {
        return () -> Quantiles.median()
                .compute(DoubleStream.generate(() -> 1000 * Rounds.seconds(this::run))
                        .limit(runs)
                        .toArray());
    }

    /** Starts a server, which the stage ends. */
    Process serve(Stage stage) {
        try {
            Process process = builder()
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            stage.onClose(() -> {
                process.destroy();
                Stage.await(words + " ends", () -> !process.isAlive());
            });
            return process;
        } catch (IOException e) {
            throw new BenchException("cannot start " + words, e);
        }
    }

    private ProcessBuilder builder() {
        ProcessBuilder builder =
                new ProcessBuilder(words).directory(directory.toFile()).redirectInput(new File("/dev/null"));
        builder.environment()
                .keySet()
                .removeIf(name ->
                        name.matches("(BERTH|TASCH|SLURM|SBATCH|TS|PUEUE)_.*") && !name.equals("BERTH_JAVA_OPTIONS"));
        builder.environment().putAll(variables);
        return builder;
    }
}
