package io.berth.batch.script.step;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A task that is a child of this process. */
final class LocalTask implements Task {
    private static final int CHUNK_BYTES = 32 << 10;

    /** How long a pipe may be silent after the task has ended. Only something that it left behind can hold it open. */
    private static final Duration LAST_WORDS = Duration.ofSeconds(2);

    private final Process process;
    private final List<Thread> pumps = new ArrayList<>();

    /** Odd while that pump is passing bytes on, and even while it waits for some. */
    private final List<AtomicLong> turns = new ArrayList<>();

    private LocalTask(Process process) {
        this.process = process;
    }

    /** Throws an {@link IOException} with the reason, if it cannot be started. */
    static LocalTask start(List<String> argv, Surroundings surroundings, Sink stdout, Sink stderr) throws IOException {
        Path directory = Path.of(surroundings.directory());
        if (!Files.isDirectory(directory)) {
            throw new IOException("the directory " + directory + " does not exist");
        }
        List<String> command = new ArrayList<>(argv);
        command.set(0, find(argv.get(0), surroundings));
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().clear();
        builder.environment().putAll(surroundings.variables());
        LocalTask task = new LocalTask(builder.start());
        task.pump(task.process.getInputStream(), stdout);
        task.pump(task.process.getErrorStream(), stderr);
        return task;
    }

    /** On the task's PATH, where the JVM would search its own, and then as srun does in its directory. */
    private static String find(String program, Surroundings surroundings) throws IOException {
        Path directory = Path.of(surroundings.directory());
        if (program.contains("/")) {
            return directory.resolve(program).toString();
        }
        return Stream.of((surroundings.variable("PATH") + ":.").split(":", -1))
                .map(folder -> directory.resolve(folder).resolve(program))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new IOException(program + " is not on the PATH"))
                .toString();
    }

    private void pump(InputStream pipe, Sink sink) {
        AtomicLong turn = new AtomicLong();
        turns.add(turn);
        pumps.add(Threads.start(() -> {
            // Closing it tells the task, as in a pipeline, that nobody reads any more.
            try (pipe) {
                byte[] buffer = new byte[CHUNK_BYTES];
                for (int count = pipe.read(buffer); count > 0; count = pipe.read(buffer)) {
                    turn.incrementAndGet();
                    sink.write(Arrays.copyOf(buffer, count));
                    turn.incrementAndGet();
                }
            }
        }));
    }

    @Override
    public void feed(byte[] bytes) {
        try {
            if (bytes.length == 0) {
                process.getOutputStream().close();
            } else {
                process.getOutputStream().write(bytes);
                process.getOutputStream().flush();
            }
        } catch (IOException notReading) {
            // It has ended, or has closed its input.
        }
    }

    @Override
    public void signal(String name) {
        if (!process.isAlive()) {
            return;
        }
        if (name.equals("TERM") || name.equals("KILL")) {
            // Listed first, since the children of a process that has ended cannot be found.
            List<ProcessHandle> tree = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                    .toList();
            tree.forEach(name.equals("TERM") ? ProcessHandle::destroy : ProcessHandle::destroyForcibly);
        } else {
            Threads.start(() -> new ProcessBuilder(
                            "/bin/sh", "-c", "kill -s \"$1\" \"$2\"", "sh", name, Long.toString(process.pid()))
                    .start()
                    .waitFor());
        }
    }

    @Override
    public int await() throws InterruptedException {
        int code = process.waitFor();
        for (int stream = 0; stream < pumps.size(); stream++) {
            long before;
            do {
                before = turns.get(stream).get();
                pumps.get(stream).join(LAST_WORDS.toMillis());
            } while (pumps.get(stream).isAlive()
                    && (before % 2 == 1 || turns.get(stream).get() != before));
        }
        return code;
    }
}
