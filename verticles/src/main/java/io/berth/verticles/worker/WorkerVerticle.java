package io.berth.verticles.worker;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.DrainWorker;
import io.berth.api.bus.WorkerDrained;
import io.berth.api.records.AttemptId;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.HereAddresses;
import io.berth.cluster.bus.Timeouts;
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
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Wires a {@link Worker} to the bus, the supervisor, the hardware and the clock. It is ready once the leader knows all
 * that runs here. Deploy it on a worker thread: it looks at the disk before each launch.
 */
public final class WorkerVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerVerticle.class);
    private static final long HEARTBEAT_MS = 2000;
    private static final long SAMPLE_PAUSE_MS = 5000;
    private static final long REGISTRATION_SECONDS = 30;

    private final Bus bus;
    private final Home home;
    private final Settings settings;
    private final String nodeId;
    private final String address;
    private final String bootId = BootId.current();
    private final Machine machine;
    private final DiskSpace disk;
    private final Clock clock;
    private final LogFiles logs;
    private @Nullable Supervisor supervisor;
    private CompletableFuture<?> usersExpiry = CompletableFuture.completedFuture(null);

    public WorkerVerticle(
            Bus bus,
            Home home,
            Settings settings,
            String nodeId,
            String address,
            Machine machine,
            DiskSpace disk,
            Clock clock) {
        this.bus = bus;
        this.home = home;
        this.settings = settings;
        this.nodeId = nodeId;
        this.address = address;
        this.machine = machine;
        this.disk = disk;
        this.clock = clock;
        this.logs = new LogFiles(home.jobLogs());
    }

    @Override
    public Future<?> start() {
        SchedulerLink link = new BusSchedulerLink(bus, settings.nodeName());
        SupervisorRelay relay = new SupervisorRelay(context);
        AccountSupervisors supervisors = connectSupervisors(relay);
        supervisor = supervisors;
        ProcessSpecs specs = new ProcessSpecs(logs, home.workDirectories(), settings.killGrace(), System.getenv());
        Worker worker = new Worker(link, supervisor, specs, disk::shortage, clock);
        LogReader reader =
                new LogReader(vertx, logs, supervisors, id -> worker.running().contains(id));
        HereCalls here = new HereCalls(vertx, supervisor);
        return Future.all(
                        sample(worker),
                        link.open(worker),
                        bus.serve(Addresses.logs(nodeId), reader::read),
                        bus.serve(HereAddresses.claim(nodeId), here::claim),
                        bus.serve(HereAddresses.finish(nodeId), here::finish),
                        bus.serve(Addresses.drain(settings.nodeName()), request -> drain(worker, request)))
                .compose(serving -> {
                    relay.deliverTo(worker);
                    vertx.setPeriodic(HEARTBEAT_MS, timer -> worker.onHeartbeat());
                    return registration(worker);
                })
                .onSuccess(registered -> Retention.sweepInterval(settings.keepLogs())
                        .ifPresent(interval -> vertx.setPeriodic(
                                Retention.FIRST_SWEEP_MS,
                                interval.toMillis(),
                                timer -> expireLogs(worker, supervisors))));
    }

    @Override
    public Future<?> stop() {
        if (supervisor != null) {
            supervisor.close();
        }
        return Future.succeededFuture();
    }

    private AccountSupervisors connectSupervisors(Supervisor.Listener listener) {
        try {
            return AccountSupervisors.connect(
                    NodeAccount.ofThisProcess(settings.trustAllUsers()),
                    home.directory(),
                    own -> Supervisors.connect(home.supervisor(), logs, own),
                    listener);
        } catch (IOException failure) {
            throw ConfigException.cannot("read the records of other accounts' jobs", failure, "Check that directory.");
        }
    }

    /** Only a leader in this very process is sure to answer. */
    private Future<Void> registration(Worker worker) {
        if (!settings.membership().role().isMaster() || settings.membership().masterCount() > 1) {
            return Future.succeededFuture();
        }
        return Timeouts.within(
                vertx,
                Duration.ofSeconds(REGISTRATION_SECONDS),
                worker.registered(),
                () -> new BerthException(
                        ErrorCode.UNAVAILABLE,
                        "the worker was not ready after " + REGISTRATION_SECONDS + " s: "
                                + (worker.problem().isEmpty() ? "the scheduler does not answer" : worker.problem())));
    }

    /** The next sample is timed from the end of this one, so slow probes never pile up. */
    private Future<?> sample(Worker worker) {
        return vertx.executeBlocking(machine::sample, false)
                .onSuccess(snapshot -> worker.onSample(new Machine.Snapshot(
                        snapshot.node().toBuilder()
                                .setId(nodeId)
                                .setAddress(address)
                                .setBootId(bootId)
                                .build(),
                        snapshot.sample(),
                        snapshot.installedGpus())))
                .onFailure(failure -> LOG.warn("The hardware could not be sampled", failure))
                .onComplete(done -> vertx.setTimer(SAMPLE_PAUSE_MS, timer -> sample(worker)));
    }

    private Future<WorkerDrained> drain(Worker worker, DrainWorker request) {
        if (request.getKill()) {
            worker.killAll();
        }
        return Future.any(worker.drain(), vertx.timer(Math.max(1, request.getWaitMs())))
                .map(over -> WorkerDrained.newBuilder()
                        .setRunningTasks(worker.running().size())
                        .build());
    }

    private void expireLogs(Worker worker, AccountSupervisors supervisors) {
        if (usersExpiry.isDone()) {
            usersExpiry = supervisors
                    .expireLogs(clock.instant().minus(settings.keepLogs()))
                    .toCompletableFuture();
        }
        Set<AttemptId> running = Set.copyOf(worker.running());
        vertx.executeBlocking(() -> logs.expire(clock.instant().minus(settings.keepLogs()), running), false)
                .onFailure(failure -> LOG.warn("Old logs could not be removed: {}", failure.toString()));
    }
}
