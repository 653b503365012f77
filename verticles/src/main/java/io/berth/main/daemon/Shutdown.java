package io.berth.main.daemon;

import io.berth.api.Text;
import io.berth.api.bus.DrainWorker;
import io.berth.api.bus.WorkerDrained;
import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StopNodeResponse;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.config.ConfigException;
import io.berth.config.Durations;
import io.berth.config.Membership;
import io.berth.config.Settings;
import io.berth.service.NodeControl;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when the node stops. Any thread may ask; of several stops under way, the first to finish ends the node. */
final class Shutdown implements NodeControl {
    private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);

    /** After KILL, for the processes to go and their ends to be recorded. */
    private static final Duration KILL_MARGIN = Duration.ofSeconds(5);

    private final Settings settings;
    private final CompletableFuture<Optional<ConfigException>> over = new CompletableFuture<>();
    private final AtomicBoolean stopping = new AtomicBoolean();
    private volatile @Nullable Bus bus;

    Shutdown(Settings settings) {
        this.settings = settings;
    }

    void attach(Bus nodeBus) {
        bus = nodeBus;
    }

    boolean hasBegun() {
        return stopping.get();
    }

    /** Blocks until the node should close, and returns the fault if that is why. */
    Optional<ConfigException> await() {
        return over.join();
    }

    /** The first signal drains, and another stops at once. */
    void onSignal() {
        beginStop(StopNodeRequest.newBuilder().setNow(stopping.get()).build()).onFailure(this::onFatal);
    }

    void onFatal(Throwable fault) {
        ConfigException told =
                new ConfigException("the node stopped, leaving its jobs running: " + fault.getMessage(), fault);
        if (over.complete(Optional.of(told))) {
            LOG.error("Stopping after a fault", fault);
        }
    }

    /** The tasks of a node that is revoked are being run again elsewhere, so their attempts here must end. */
    void onShutOut(String reason, boolean isRevoked) {
        stopping.set(true);
        LOG.error("Stopping: {}", reason);
        Future<?> ended = isRevoked ? drain(settings.killGrace().plus(KILL_MARGIN), true) : Future.succeededFuture();
        ended.onComplete(done -> over.complete(Optional.of(new ConfigException(reason))));
    }

    @Override
    public Future<StopNodeResponse> beginStop(StopNodeRequest request) {
        stopping.set(true);
        Duration patience = request.getNow() ? Duration.ZERO : settings.drainTimeout();
        Duration killing = request.getKill() ? settings.killGrace().plus(KILL_MARGIN) : Duration.ZERO;
        // Where there are other masters, one of them takes over.
        Membership membership = settings.membership();
        Future<?> closed = membership.role().isMaster() && membership.masterCount() == 1
                ? bus().request(Addresses.REFUSE_NEW_JOBS, Addresses.NOTHING)
                : Future.succeededFuture();
        return closed.compose(refusing -> drain(Duration.ZERO, false)).map(before -> {
            LOG.info(
                    "Stopping with {}; waiting up to {}",
                    Text.count(before.getRunningTasks(), "running task"),
                    Durations.format(patience));
            drain(patience, false)
                    .compose(left -> request.getKill() ? drain(killing, true) : Future.succeededFuture(left))
                    .onSuccess(Shutdown::mentionLeftovers)
                    .onComplete(done -> over.complete(Optional.empty()));
            return StopNodeResponse.newBuilder()
                    .setRunningTasks(before.getRunningTasks())
                    .setWaitSeconds((int)
                            Math.min(Integer.MAX_VALUE, patience.plus(killing).toSeconds()))
                    .build();
        });
    }

    private Future<WorkerDrained> drain(Duration wait, boolean kill) {
        if (!settings.membership().role().isWorker()) {
            return Future.succeededFuture(WorkerDrained.getDefaultInstance());
        }
        DrainWorker request = DrainWorker.newBuilder()
                .setWaitMs(wait.toMillis())
                .setKill(kill)
                .build();
        return bus().request(Addresses.drain(settings.nodeName()), request, wait);
    }

    private Bus bus() {
        return Objects.requireNonNull(bus, "the node has not started");
    }

    private static void mentionLeftovers(WorkerDrained left) {
        if (left.getRunningTasks() > 0) {
            LOG.info("Leaving {} for the next start to adopt", Text.count(left.getRunningTasks(), "running task"));
        }
    }
}
