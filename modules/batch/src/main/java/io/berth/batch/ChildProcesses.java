package io.berth.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.berth.config.Durations;
import io.berth.config.Subprocesses;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs each command as a child process, and kills it and its children at its time limit. */
final class ChildProcesses implements CommandRunner {
    private static final int MOST_OUTPUT_BYTES = 32 << 20;

    /** Berth's own settings and GPU masks would reach a pilot, and the others hide jobs that still run. */
    private static final Pattern WITHHELD = Pattern.compile(
            "(BERTH|TASCH|SQUEUE|SCANCEL)_.*|\\w+_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK|ONEAPI_DEVICE_SELECTOR");

    /** Another account can read the environment of its own processes, so it gets only what finds the server. */
    private static final Pattern FOR_OTHERS = Pattern.compile(
            "PATH|LANG|LD_LIBRARY_PATH|SLURM_CONF|SLURM_CONF_SERVER|PBS_(CONF_FILE|DEFAULT|SERVER|EXEC|HOME)");

    private final List<String> prefix;
    private final Map<String, String> environment;

    private ChildProcesses(List<String> prefix, Map<String, String> environment, Predicate<String> passed) {
        this.prefix = List.copyOf(prefix);
        this.environment = new HashMap<>(environment);
        this.environment.keySet().removeIf(passed.negate());
    }

    static ChildProcesses asThisAccount(Map<String, String> environment) {
        return new ChildProcesses(
                List.of(), environment, WITHHELD.asMatchPredicate().negate());
    }

    /** @param prefix words that make the command after them run as the other account */
    static ChildProcesses asAnotherAccount(List<String> prefix, Map<String, String> environment) {
        return new ChildProcesses(prefix, environment, FOR_OTHERS.asMatchPredicate());
    }

    @Override
    public Reply run(Command command) throws BatchException {
        String program = command.program();
        Process process = start(command);
        try {
            return finish(command, process);
        } catch (TimeoutException e) {
            throw new BatchException(program + " did not answer within " + Durations.format(command.timeLimit()), e);
        } catch (ExecutionException e) {
            throw new BatchException(program + " could not be read: " + e.getCause(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new BatchException(program + " was interrupted", e);
        } finally {
            Subprocesses.killWithDescendants(process);
        }
    }

    private Process start(Command command) throws BatchException {
        List<String> words = new ArrayList<>(prefix);
        words.add(locate(command.program()));
        words.addAll(command.words().subList(1, command.words().size()));
        ProcessBuilder builder = new ProcessBuilder(words);
        command.directory().ifPresent(directory -> builder.directory(directory.toFile()));
        builder.environment().keySet().retainAll(environment.keySet());
        builder.environment().putAll(environment);
        try {
            return builder.start();
        } catch (IOException e) {
            throw new NotRunException(command.program() + " could not be started: " + e.getMessage(), e);
        }
    }

    private String locate(String program) throws BatchException {
        String path = environment.entrySet().stream()
                .filter(variable -> variable.getKey().equalsIgnoreCase("PATH"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("/usr/bin:/bin");
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(path)
                .flatMap(directory -> Stream.of(new File(directory, program), new File(directory, program + ".exe")))
                .filter(file -> file.isAbsolute() && file.isFile() && file.canExecute())
                .map(File::getPath)
                .findFirst()
                .orElseThrow(() ->
                        new NotRunException(program + " is not on the node's PATH (" + Excerpts.line(path) + ")"));
    }

    private static Reply finish(Command command, Process process)
            throws BatchException, ExecutionException, InterruptedException, TimeoutException {
        long deadline = System.nanoTime() + command.timeLimit().toNanos();
        var unused = Subprocesses.onPipe(Executors.callable(() -> feed(process, command.input())));
        List<String> printed = new ArrayList<>();
        for (Future<byte[]> stream : List.of(drain(process.getInputStream()), drain(process.getErrorStream()))) {
            byte[] bytes = stream.get(deadline - System.nanoTime(), NANOSECONDS);
            if (bytes.length > MOST_OUTPUT_BYTES) {
                throw new BatchException(
                        command.program() + " printed more than " + (MOST_OUTPUT_BYTES >> 20) + " MiB");
            }
            printed.add(new String(bytes, UTF_8));
        }
        if (!process.waitFor(deadline - System.nanoTime(), NANOSECONDS)) {
            throw new TimeoutException();
        }
        return new Reply(command.program(), process.exitValue(), printed.get(0), printed.get(1));
    }

    private static void feed(Process process, Command.Input source) {
        try (OutputStream stdin = process.getOutputStream();
                InputStream input = source.open()) {
            input.transferTo(stdin);
        } catch (IOException stoppedReading) {
            // Its exit code and its words say more than the broken pipe does.
        }
    }

    private static Future<byte[]> drain(InputStream stream) {
        return Subprocesses.onPipe(() -> {
            try (stream) {
                return stream.readNBytes(MOST_OUTPUT_BYTES + 1);
            }
        });
    }
}
