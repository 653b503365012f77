package io.berth.runner;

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
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Plays the daemon to a real supervisor. Closing it stops what still runs. */
final class TestNode extends StandInDaemon implements AutoCloseable {
    /** A grace that no test outlasts, so that only TERM can have ended the processes. */
    static final long ENDLESS_MILLIS = 3_600_000;

    final Path home;
    final Path directory;
    final LogFiles logs;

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

    @Override
    protected Supervisor supervisor() {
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
        return awaitGreeting(before);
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
                .addAllArgv(Arrays.stream(argv).map(StandInDaemon::utf8).toList())
                .setDirectory(utf8(home.toString()))
                .addEnvironment(utf8("PATH=/usr/bin:/bin"))
                .setStdoutPath(logs.path(id, LogStream.STDOUT).toString())
                .setStderrPath(logs.path(id, LogStream.STDERR).toString())
                .setKillGraceMs(ENDLESS_MILLIS);
    }

    ProcessSpec.Builder shell(String line) {
        return command(line).setShell(true);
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
    public void onEnforcement(Enforcement reported) {
        enforcement = reported;
    }

    @Override
    public void close() {
        if (supervisor != null) {
            stopWhatRuns();
            disconnect();
        }
    }
}
