package io.berth.verticles.worker;

import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptId;
import io.berth.config.ConfigException;
import io.berth.config.Home;
import io.berth.config.Retention;
import io.berth.config.Settings;
import io.berth.hardware.DiskSpace;
import io.berth.hardware.Machine;
import io.berth.runner.BootId;
import io.berth.runner.Supervisor;
import io.berth.runner.Supervisors;
import io.berth.runner.accounts.AccountSupervisors;
import io.berth.runner.accounts.NodeAccount;
import io.berth.runner.logs.LogFiles;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A {@link Worker} wired to the supervisor, the hardware and the clock: all that a node and a pilot have in common. It
 * belongs to a context on a worker thread, since it looks at the disk before each launch.
 */
public final class RunningWorker {
    private static final Logger LOG = LoggerFactory.getLogger(RunningWorker.class);
    private static final long HEARTBEAT_MS = 2000;
    private static final long SAMPLE_PAUSE_MS = 5000;
    private static final Duration PROCESS_PATIENCE = Duration.ofSeconds(1);

    /**
     * Where a worker runs.
     *
     * @param hardware blocks, and names the node's id and address
     * @param workDirectories for the jobs whose own directory is not on this machine
     * @param environment for the jobs that bring none
     */
    public record Site(
            Home home,
            Settings settings,
            Supplier<Machine.Snapshot> hardware,
            Path workDirectories,
            Map<String, String> environment) {}

    private final Vertx vertx;
    private final Site site;
    private final SchedulerLink link;
    private final Clock clock;
    private final String bootId = BootId.current();
    private final LogFiles logs;
    private final SupervisorRelay relay;
    private final AccountSupervisors supervisors;
    private final Optional<Shadowing> shadowing;
    private final Worker worker;
    private final LogReader reader;
    private CompletableFuture<?> usersExpiry = CompletableFuture.completedFuture(null);

    /** Begins to connect to the supervisor, so it must be closed. */
    public RunningWorker(Context context, Site site, SchedulerLink link, Clock clock) {
        this.vertx = context.owner();
        this.site = site;
        this.link = link;
        this.clock = clock;
        this.logs = new LogFiles(site.home().jobLogs());
        this.relay = new SupervisorRelay(context);
        this.supervisors = connectSupervisors();
        this.shadowing = Shadowing.start(site, supervisors, context, clock);
        Settings settings = site.settings();
        ProcessSpecs specs = new ProcessSpecs(logs, site.workDirectories(), settings.killGrace(), site.environment());
        DiskSpace disk = new DiskSpace(site.home().directory(), settings.minFreeDiskMb());
        this.worker = new Worker(
                link,
                supervisor(),
                specs,
                disk::shortage,
                new Outsiders(
                        settings.gpuBusyMemoryMb(),
                        new TimedOrigins(new LocalOrigins(), PROCESS_PATIENCE),
                        System::nanoTime),
                new Gathering(task -> vertx.setTimer(Gathering.LONGEST_MS, timer -> task.run())),
                clock);
        this.reader =
                new LogReader(vertx, logs, supervisors, id -> worker.running().contains(id));
    }

    /** What the supervisor says reaches the worker through the listener that {@code filter} puts before it. */
    public Future<?> start(UnaryOperator<Supervisor.Listener> filter) {
        return Future.all(sample(), link.open(worker)).onSuccess(ready -> {
            Supervisor.Listener listener = filter.apply(worker);
            relay.deliverTo(shadowing
                    .map(shadow -> shadow.supervisor().before(listener))
                    .orElse(listener));
            vertx.setPeriodic(HEARTBEAT_MS, timer -> worker.onHeartbeat());
            Retention.sweepInterval(site.settings().keepLogs())
                    .ifPresent(interval -> registered()
                            .onSuccess(known -> vertx.setPeriodic(
                                    Retention.FIRST_SWEEP_MS, interval.toMillis(), timer -> expireLogs())));
        });
    }

    /** Jobs run on. */
    public void close() {
        supervisor().close();
    }

    public Future<LogRead> readLog(ReadLog request) {
        return reader.read(request);
    }

    /** Asks for no more work. Completes when nothing runs. */
    public Future<Void> drain() {
        return worker.drain();
    }

    public void killAll() {
        worker.killAll();
    }

    public int runningTasks() {
        return worker.running().size();
    }

    /** Nothing runs, and the leader has every result. */
    public boolean holdsNothing() {
        return worker.holdsNothing();
    }

    Future<Void> registered() {
        return worker.registered();
    }

    public String problem() {
        return worker.problem();
    }

    Supervisor supervisor() {
        return shadowing.<Supervisor>map(Shadowing::supervisor).orElse(supervisors);
    }

    private AccountSupervisors connectSupervisors() {
        try {
            return AccountSupervisors.connect(
                    NodeAccount.ofThisProcess(site.settings().trustAllUsers()),
                    site.home().directory(),
                    site.settings().cgroups(),
                    own -> Supervisors.connect(
                            site.home().supervisor(), logs, site.settings().cgroups(), own),
                    relay);
        } catch (IOException failure) {
            throw ConfigException.cannot("read the records of other accounts' jobs", failure, "Check that directory.");
        }
    }

    /** The next sample is timed from the end of this one, so slow probes never pile up. */
    private Future<?> sample() {
        return vertx.executeBlocking(this::readHardware, false)
                .onSuccess(snapshot -> worker.onSample(snapshot.withNode(
                        snapshot.node().toBuilder().setBootId(bootId).build())))
                .onFailure(failure -> LOG.warn("The hardware could not be sampled", failure))
                .onComplete(done -> vertx.setTimer(SAMPLE_PAUSE_MS, timer -> sample()));
    }

    private Machine.Snapshot readHardware() {
        Machine.Snapshot snapshot = site.hardware().get();
        return shadowing.map(shadow -> shadow.withForeignCores(snapshot)).orElse(snapshot);
    }

    private void expireLogs() {
        Instant before = clock.instant().minus(site.settings().keepLogs());
        if (usersExpiry.isDone()) {
            usersExpiry = supervisors.expireLogs(before).toCompletableFuture();
        }
        Set<AttemptId> running = Set.copyOf(worker.running());
        vertx.executeBlocking(() -> logs.expire(before, running), false)
                .onFailure(failure -> LOG.warn("Old logs could not be removed: {}", failure.toString()));
    }
}
