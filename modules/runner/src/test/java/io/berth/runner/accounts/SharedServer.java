package io.berth.runner.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.berth.api.Ids;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.GpuShare;
import io.berth.api.records.Grant;
import io.berth.api.v1.LogStream;
import io.berth.runner.StandInDaemon;
import io.berth.runner.Supervisor;
import io.berth.runner.Supervisors;
import io.berth.runner.linux.KnownProcess;
import io.berth.runner.logs.LogFiles;
import io.berth.runner.wire.Owner;
import io.berth.runner.wire.ProcessSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Plays a daemon that runs as root to real supervisors. Closing it stops what still runs. */
final class SharedServer extends StandInDaemon implements AutoCloseable {
    static final Duration NEVER = Duration.ofHours(1);
    static final WatchTimes ENDLESS = new WatchTimes(NEVER, NEVER, NEVER, NEVER);
    static final Grant GRANT = Grant.newBuilder()
            .addGpus(GpuShare.newBuilder().setGpuId("GPU-0").setMillionths(1_000_000))
            .build();

    final Path directory;
    final Path home;
    final AccountsDirectory accounts;
    AccountSupervisors supervisors;
    private final LogFiles ownLogs;
    private int jobs;

    SharedServer(Path temporary) throws IOException {
        directory = temporary.toRealPath();
        home = directory.resolve("home");
        accounts = new AccountsDirectory(directory.resolve("home-accounts"));
        ownLogs = new LogFiles(home.resolve("logs"));
        AccountsDirectory.make(directory, "rwxr-xr-x");
        AccountsDirectory.make(home, "rwx------");
    }

    static String execute(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    /** Shell that waits for {@link #open}, or for the test's folder to be deleted. */
    static String gate(String name) {
        return "while [ ! -e " + name + " -a -d home ]; do sleep 0.05; done";
    }

    void open(String gate) throws IOException {
        Files.createFile(directory.resolve(gate));
    }

    List<AttemptStatus> start(WatchTimes times) throws IOException {
        return start(times, AccountLookup.SYSTEM);
    }

    List<AttemptStatus> start(WatchTimes times, AccountLookup lookup) throws IOException {
        int before = greetings.size();
        supervisors = new AccountSupervisors(
                new NodeAccount("root", true, false),
                home,
                lookup,
                times,
                true,
                own -> Supervisors.connect(home.resolve("supervisor"), ownLogs, true, own),
                this);
        return awaitGreeting(before);
    }

    @Override
    protected Supervisor supervisor() {
        return supervisors;
    }

    void stopDaemon() {
        supervisors.close();
        supervisors = null;
    }

    /** As the worker builds it, knowing nothing of where other accounts' files are. */
    ProcessSpec.Builder job(String owner, String line) {
        AttemptId id = Ids.attempt(++jobs, 0, 1);
        return ProcessSpec.newBuilder()
                .setId(id)
                .setGrant(GRANT)
                .setOwner(Owner.newBuilder().setAccount(owner).setBroughtEnvironment(true))
                .addArgv(utf8(line))
                .setShell(true)
                .setDirectory(utf8(directory.toString()))
                .addEnvironment(utf8("PATH=/usr/bin:/bin"))
                .addEnvironment(utf8("LC_ALL=C"))
                .setStdoutPath(ownLogs.path(id, LogStream.STDOUT).toString())
                .setStderrPath(ownLogs.path(id, LogStream.STDERR).toString())
                .setKillGraceMs(200);
    }

    String outputOf(ProcessSpec.Builder spec) {
        AttemptStatus result = run(spec);
        assertThat(result.getExit().getDetail()).isEmpty();
        return result.getStdoutTail().toStringUtf8();
    }

    @Override
    public AttemptStatus awaitStart(AttemptId id) {
        AttemptStatus status = super.awaitStart(id);
        assertThat(status.getPid()).as("%s", status).isPositive();
        return status;
    }

    LogRead readLog(String owner, AttemptId id) {
        return supervisors
                .readLog(ReadLog.newBuilder().setId(id).setOwner(owner).build())
                .orElseThrow()
                .toCompletableFuture()
                .join();
    }

    Path stdoutOf(String owner, AttemptId id) {
        return new LogFiles(UserSpecs.logs(accounts.ofUser(owner))).path(id, LogStream.STDOUT);
    }

    KnownProcess supervisorOf(String owner) throws IOException {
        return KnownProcess.parse(Files.readString(accounts.recordsOf(owner).resolve("supervisor")))
                .orElseThrow();
    }

    void killSupervisorOf(String owner) throws IOException {
        KnownProcess process = supervisorOf(owner);
        process.kill();
        await().until(() -> !process.isRunning());
    }

    void freezeSupervisorOf(String owner) throws IOException, InterruptedException {
        execute("sh", "-c", "kill -STOP " + supervisorOf(owner).pid());
    }

    @Override
    public void close() throws IOException {
        if (supervisors != null) {
            stopWhatRuns();
            stopDaemon();
        }
        for (String owner : accounts.accounts()) {
            if (Files.exists(accounts.recordsOf(owner).resolve("supervisor"))) {
                killSupervisorOf(owner);
            }
        }
    }
}
