package io.berth.product;

import static org.awaitility.Awaitility.await;

import io.berth.config.Endpoint;
import io.berth.config.Home;
import io.berth.config.NodeLock;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One person's Berth, used only through scripts/berth. Closing it ends its node and its jobs. */
final class Machine implements AutoCloseable {
    static final Path CHECKOUT = Path.of(System.getProperty("berth.checkout")).normalize();
    static final String BERTH = CHECKOUT.resolve("scripts/berth").toString();
    static final String NAME = "test-node";

    private static final String FREE_PORTS = "ports: {gossip: 0, bus: 0, grpc: 0, metrics: 0}";
    private static final Duration LEAST_REST = Duration.ofMillis(50);

    final Path directory;
    final Path home;
    private final List<String> wrapper;
    private final List<Process> started = new CopyOnWriteArrayList<>();

    /** With no configuration and no node. */
    Machine(Path directory) {
        this(directory, List.of());
    }

    /** Every command is run through the wrapper, which may enter a network namespace. */
    Machine(Path directory, List<String> wrapper) {
        this.wrapper = wrapper;
        this.directory = directory;
        this.home = directory.resolve("home");
    }

    static Machine started(Path directory, String... settings) {
        Machine machine = new Machine(directory).configure(settings);
        machine.start();
        return machine;
    }

    Machine configure(String... settings) {
        write("home/config.yaml", "node_name: " + NAME + "\n" + FREE_PORTS + "\n" + String.join("\n", settings) + "\n");
        return this;
    }

    void start() {
        berth("start", "--detach").succeeds();
    }

    /** Starts the command and returns at once. */
    Run berth(String... arguments) {
        return berth(Map.of(), arguments);
    }

    Run berth(Map<String, String> variables, String... arguments) {
        return spawn(
                variables, Stream.concat(Stream.of(BERTH), Stream.of(arguments)).toList());
    }

    /** A shell line in which {@code $BERTH} is the launcher. */
    Run shell(String line) {
        return spawn(Map.of("BERTH", BERTH), List.of("bash", "-c", line));
    }

    String submit(String... arguments) {
        return berth(Stream.concat(Stream.of("submit"), Stream.of(arguments)).toArray(String[]::new))
                .succeeds()
                .stdout()
                .strip();
    }

    JsonObject job(String id) {
        return new JsonObject(berth("status", id, "--json").succeeds().stdout());
    }

    JsonObject why(String id) {
        return new JsonObject(berth("why", id, "--json").succeeds().stdout());
    }

    int runningTasks(String id) {
        return job(id).getJsonObject("tasks").getInteger("running");
    }

    List<JsonObject> list(String... command) {
        List<String> arguments = new ArrayList<>(List.of(command));
        arguments.add("--json");
        return objects(
                new JsonArray(berth(arguments.toArray(String[]::new)).succeeds().stdout()));
    }

    static List<JsonObject> objects(JsonArray array) {
        return IntStream.range(0, array.size()).mapToObj(array::getJsonObject).toList();
    }

    JsonObject awaitEnd(String id) {
        berth("wait", id).exitCode();
        return job(id);
    }

    Endpoint endpoint() {
        return Endpoint.read(Home.at(home)).orElseThrow();
    }

    /** The owner's. */
    String token() {
        try {
            return Files.readString(Home.at(home).tokenFile()).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void killDaemon() {
        ProcessHandle.of(endpoint().pid()).orElseThrow().destroyForcibly();
        eventually(() -> !NodeLock.isHeld(Home.at(home)));
    }

    /** A shell line that blocks until {@link #open} is called, or the test's directory is gone. */
    static String gate(String name) {
        return "while [ ! -e " + name + " ] && [ -d home ]; do sleep 0.05; done";
    }

    void open(String gate) {
        write(gate, "");
    }

    Path write(String name, String content) {
        try {
            Path file = directory.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for a job to write a whole line there. */
    String awaitFile(String name) throws IOException {
        Path file = directory.resolve(name);
        eventually(() -> Files.exists(file) && Files.readString(file).endsWith("\n"));
        return Files.readString(file).strip();
    }

    /** A zombie is not: it holds nothing, and only waits for its parent. */
    static boolean isAlive(String pid) {
        try {
            return !Files.readString(Path.of("/proc", pid, "stat")).contains(") Z ");
        } catch (IOException gone) {
            return false;
        }
    }

    /** Rests at least as long as the last look took, since one that runs commands would starve what it waits for. */
    static void eventually(Callable<Boolean> condition) {
        AtomicLong lookNanos = new AtomicLong();
        await().atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .pollInterval((count, previous) -> Duration.ofNanos(Math.max(LEAST_REST.toNanos(), lookNanos.get())))
                .pollInSameThread()
                .until(() -> {
                    long begun = System.nanoTime();
                    boolean holds = condition.call();
                    lookNanos.set(System.nanoTime() - begun);
                    return holds;
                });
    }

    @Override
    public void close() {
        if (NodeLock.isHeld(Home.at(home)) && berth("stop", "--now", "--kill").exitCode() != 0) {
            // One that never became ready has no endpoint, and is among those that were started.
            Endpoint.read(Home.at(home)).ifPresent(ready -> killDaemon());
        }
        started.forEach(Process::destroyForcibly);
    }

    /** Any program, in this machine's directory. */
    Run spawn(Map<String, String> variables, List<String> command) {
        try {
            Path output = Files.createDirectories(directory.resolve("output"));
            Path stdout = Files.createTempFile(output, "run", ".out");
            Path stderr = Files.createTempFile(output, "run", ".err");
            ProcessBuilder builder = new ProcessBuilder(
                            Stream.concat(wrapper.stream(), command.stream()).toList())
                    .directory(directory.toFile())
                    .redirectInput(new File("/dev/null"))
                    .redirectOutput(stdout.toFile())
                    .redirectError(stderr.toFile());
            builder.environment()
                    .keySet()
                    .removeIf(name -> name.startsWith("BERTH_") || name.equals("PYTHONUNBUFFERED"));
            builder.environment().put("BERTH_HOME", home.toString());
            // A test's node is gone before the optimizing compiler has earned back its cost.
            builder.environment().put("BERTH_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
            builder.environment().putAll(variables);
            Process process = builder.start();
            started.add(process);
            return new Run(process, stdout, stderr);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
