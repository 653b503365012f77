package io.berth.bench.speed;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.berth.config.Patience;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BooleanSupplier;

/** Where one benchmark runs: a temporary directory, and all that was started in it. Closing it, or Ctrl-C, ends those and deletes it. */
final class Stage implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(10);
    static final Path CHECKOUT =
            Path.of(System.getProperty("berth.checkout", ".")).toAbsolutePath().normalize();

    private final int rounds;
    private final double scale;
    private final Set<String> without;
    private final PrintWriter progress;
    private final Path directory;
    private final Deque<Runnable> endings = new ConcurrentLinkedDeque<>();
    private final Thread onInterruption = new Thread(this::endAll);

    Stage(int rounds, double scale, Set<String> without, PrintWriter progress) {
        this.rounds = rounds;
        this.scale = scale;
        this.without = without;
        this.progress = progress;
        try {
            this.directory = Files.createTempDirectory("berth-bench");
        } catch (IOException e) {
            throw new BenchException("cannot make a temporary directory", e);
        }
        onClose(this::deleteDirectory);
        Runtime.getRuntime().addShutdownHook(onInterruption);
    }

    int rounds() {
        return rounds;
    }

    /** The size of a workload, after {@code --scale}. */
    int scaled(int size) {
        return Math.max(1, (int) Math.round(size * scale));
    }

    Path directory() {
        return directory;
    }

    void say(String news) {
        progress.println("  " + news);
    }

    /** Endings run in reverse order. */
    void onClose(Runnable ending) {
        endings.push(ending);
    }

    /** The path of a peer's program, or empty if it is missing or left out. */
    Optional<String> peer(String program) {
        String folders = System.getProperty("berth.peers", "") + "/bin" + File.pathSeparator + System.getenv("PATH");
        Optional<String> found = Splitter.on(File.pathSeparatorChar)
                .splitToStream(folders)
                .map(folder -> Path.of(folder, program))
                .filter(path -> !without.contains(program) && Files.isExecutable(path))
                .map(Path::toString)
                .findFirst();
        if (found.isEmpty()) {
            say("without " + program);
        }
        return found;
    }

    Program program(String... words) {
        return new Program(directory, List.of(words), Map.of());
    }

    Path write(String name, String content) {
        try {
            Path file = directory.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, content);
        } catch (IOException e) {
            throw new BenchException("cannot write " + name, e);
        }
    }

    static void await(String what, BooleanSupplier condition) {
        if (!Patience.await(condition, PATIENCE)) {
            throw new BenchException("gave up waiting until " + what);
        }
    }

    static int freePort() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new BenchException("cannot find a free port", e);
        }
    }

    @Override
    public void close() {
        endAll();
        Runtime.getRuntime().removeShutdownHook(onInterruption);
    }

    private synchronized void endAll() {
        for (Runnable ending = endings.poll(); ending != null; ending = endings.poll()) {
            try {
                ending.run();
            } catch (BenchException failure) {
                say(String.valueOf(failure.getMessage()));
            }
        }
    }

    private void deleteDirectory() {
        try {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new BenchException("cannot delete " + directory, e);
        }
    }
}
