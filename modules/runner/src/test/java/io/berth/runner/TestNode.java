package io.berth.runner;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Enforcement;
import io.berth.api.v1.LogStream;
import io.berth.runner.logs.LogFiles;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** Plays the daemon to a real supervisor. Closing it stops what still runs. */
final class TestNode implements Supervisor.Listener, AutoCloseable {
    /** A grace that no test outlasts, so that only TERM can have ended the processes. */
    static final long ENDLESS_MILLIS = 3_600_000;

    final Path home;
    final Path directory;
    final LogFiles logs;
    final List<List<AttemptStatus>> greetings = new CopyOnWriteArrayList<>();
    final List<String> disconnections = new CopyOnWriteArrayList<>();

    private final Queue<AttemptStatus> reports = new ConcurrentLinkedQueue<>();
    private final Map<AttemptId, AttemptStatus> latest = new ConcurrentHashMap<>();
    private final AtomicInteger jobs = new AtomicInteger();
    private final boolean cgroups;
    private Supervisor supervisor;
    private volatile Enforcement enforcement;

    TestNode(Path home) {
        this(home, true);
    }

    TestNode(Path home, boolean cgroups) {
        this.cgroups = cgroups;
        this.home = home;
        this.directory = home.resolve("supervisor");
        this.logs = new LogFiles(home.resolve("logs"));
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(5))
                .atMost(Duration.ofSeconds(60));
    }

    static ByteString utf8(String text) {
        return ByteString.copyFromUtf8(text);
    }

    /** Unlike {@code ProcessHandle}, it counts a zombie as gone. */
    static boolean isRunning(long pid) {
        try {
            String stat = Files.readString(Path.of("/proc/" + pid + "/stat"), ISO_8859_1);
            return stat.charAt(stat.lastIndexOf(')') + 2) != 'Z';
        } catch (IOException gone) {
            return false;
        }
    }

    Supervisor supervisor() {
        return supervisor;
    }

    void beginConnecting() {
        supervisor = Supervisors.connect(directory, logs, cgroups, this);
    }

    List<AttemptStatus> connect() {
        return greetingAfter(this::beginConnecting);
    }

    void disconnect() {
        supervisor.close();
        supervisor = null;
    }

    List<AttemptStatus> greetingAfter(Runnable action) {
        int before = greetings.size();
        action.run();
        await().until(() -> greetings.size() > before);
        return greetings.get(before);
    }

    Enforcement enforcement() {
        await().until(() -> enforcement != null);
        return enforcement;
    }

    ProcessHandle supervisorProcess() {
        AttemptStatus probe = run(shell("echo $PPID"));
        supervisor.forget(probe.getId());
        latest.remove(probe.getId());
        return ProcessHandle.of(
                        Long.parseLong(probe.getStdoutTail().toStringUtf8().strip()))
                .orElseThrow();
    }

    /** Returns once every earlier call has been handled and its reports have arrived. */
    void sync() {
        supervisorProcess();
    }

    ProcessSpec.Builder command(String... argv) {
        AttemptId id = Ids.attempt(jobs.incrementAndGet(), 0, 1);
        return ProcessSpec.newBuilder()
                .setId(id)
                .addAllArgv(Arrays.stream(argv).map(TestNode::utf8).toList())
                .setDirectory(utf8(home.toString()))
                .addEnvironment(utf8("PATH=/usr/bin:/bin"))
                .setStdoutPath(logs.path(id, LogStream.STDOUT).toString())
                .setStderrPath(logs.path(id, LogStream.STDERR).toString())
                .setKillGraceMs(ENDLESS_MILLIS);
    }

    ProcessSpec.Builder shell(String line) {
        return command(line).setShell(true);
    }

    AttemptId launch(ProcessSpec.Builder spec) {
        supervisor.launch(spec.build());
        return spec.getId();
    }

    AttemptStatus run(ProcessSpec.Builder spec) {
        return awaitEnd(launch(spec));
    }

    AttemptStatus awaitStart(AttemptId id) {
        await().until(() -> latest.containsKey(id));
        return latest.get(id);
    }

    AttemptStatus awaitEnd(AttemptId id) {
        if (!hasEnded(id)) {
            await().until(() -> hasEnded(id));
        }
        return latest.get(id);
    }

    boolean hasEnded(AttemptId id) {
        return latest.getOrDefault(id, AttemptStatus.getDefaultInstance()).hasExit();
    }

    Exit cancel(AttemptId id) {
        supervisor.stop(id, StopCause.STOP_CANCELLED);
        return awaitEnd(id).getExit();
    }

    List<AttemptStatus> reportsOf(AttemptId id) {
        return reports.stream().filter(status -> status.getId().equals(id)).toList();
    }

    String stdout(AttemptId id) throws IOException {
        return logs.read(id, LogStream.STDOUT, 0, Integer.MAX_VALUE).toStringUtf8();
    }

    /** The pids that a job prints, one a line. */
    List<Long> awaitPids(AttemptId id, int count) throws IOException {
        await().until(() -> stdout(id).chars().filter(c -> c == '\n').count() >= count);
        return stdout(id).lines().limit(count).map(Long::valueOf).toList();
    }

    /** Shell that waits for {@link #open}, or for the test's folder to be deleted. */
    static String gate(String name) {
        return "while [ ! -e " + name + " -a -d logs ]; do sleep 0.02; done";
    }

    void open(String gate) throws IOException {
        Files.createFile(home.resolve(gate));
    }

    @Override
    public void onConnected(List<AttemptStatus> all) {
        latest.clear();
        all.forEach(status -> latest.put(status.getId(), status));
        greetings.add(all);
    }

    @Override
    public void onStatus(AttemptStatus status) {
        reports.add(status);
        latest.put(status.getId(), status);
    }

    @Override
    public void onEnforcement(Enforcement reported) {
        enforcement = reported;
    }

    @Override
    public void onDisconnected(String why) {
        disconnections.add(why);
    }

    @Override
    public void close() {
        if (supervisor == null) {
            return;
        }
        List<AttemptId> running =
                latest.keySet().stream().filter(id -> !hasEnded(id)).toList();
        running.forEach(id -> supervisor.stop(id, StopCause.STOP_SHUTDOWN));
        assertThat(running).allSatisfy(this::awaitEnd);
        disconnect();
    }
}
