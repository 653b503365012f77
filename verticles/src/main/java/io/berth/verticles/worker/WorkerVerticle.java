package io.berth.verticles.worker;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.DrainWorker;
import io.berth.api.bus.WorkerDrained;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.HereAddresses;
import io.berth.cluster.bus.Timeouts;
import io.berth.config.Home;
import io.berth.config.Settings;
import io.berth.hardware.Machine;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts a node's worker on the bus. It is ready once the leader knows all that runs here. Deploy it on a worker thread.
 */
public final class WorkerVerticle extends VerticleBase {
    private static final long REGISTRATION_SECONDS = 30;

    private final Bus bus;
    private final Home home;
    private final Settings settings;
    private final String nodeId;
    private final String address;
    private final Machine machine;
    private final Clock clock;
    private @Nullable RunningWorker running;

    public WorkerVerticle(
            Bus bus, Home home, Settings settings, String nodeId, String address, Machine machine, Clock clock) {
        this.bus = bus;
        this.home = home;
        this.settings = settings;
        this.nodeId = nodeId;
        this.address = address;
        this.machine = machine;
        this.clock = clock;
    }

    @Override
    public Future<?> start() {
        RunningWorker worker = new RunningWorker(
                context,
                new RunningWorker.Site(home, settings, this::sample, home.workDirectories(), System.getenv()),
                new BusSchedulerLink(bus, settings.nodeName()),
                clock);
        running = worker;
        HereCalls here = new HereCalls(vertx, worker.supervisor());
        return Future.all(
                        bus.serve(Addresses.logs(nodeId), worker::readLog),
                        bus.serve(HereAddresses.claim(nodeId), here::claim),
                        bus.serve(HereAddresses.finish(nodeId), here::finish),
                        bus.serve(Addresses.drain(settings.nodeName()), request -> drain(worker, request)))
                .compose(serving -> worker.start(UnaryOperator.identity()))
                .compose(started -> registration(worker));
    }

    @Override
    public Future<?> stop() {
        if (running != null) {
            running.close();
        }
        return Future.succeededFuture();
    }

    private Machine.Snapshot sample() {
        Machine.Snapshot snapshot = machine.sample();
        return snapshot.withNode(
                snapshot.node().toBuilder().setId(nodeId).setAddress(address).build());
    }

    /** Only a leader in this very process is sure to answer. */
    private Future<Void> registration(RunningWorker worker) {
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

    private Future<WorkerDrained> drain(RunningWorker worker, DrainWorker request) {
        if (request.getKill()) {
            worker.killAll();
        }
        return Future.any(worker.drain(), vertx.timer(Math.max(1, request.getWaitMs())))
                .map(over -> WorkerDrained.newBuilder()
                        .setRunningTasks(worker.runningTasks())
                        .build());
    }
}
