package io.berth.verticles.worker.pilot;

import com.google.common.base.Stopwatch;
import io.berth.api.bus.FromPilot;
import io.berth.api.bus.Launch;
import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.ToPilot;
import io.berth.api.bus.WorkerReport;
import io.berth.cluster.bus.Bus;
import io.berth.verticles.worker.SchedulerLink;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pilot's line to the leader, by way of its bridge. It belongs to the pilot's context. */
final class PilotLink implements SchedulerLink, BridgeLink.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(PilotLink.class);

    private final BridgeLink bridge;
    private final Supplier<Optional<Duration>> timeLeft;
    private final Consumer<Launch> onLaunch;
    private final Promise<String> refused = Promise.promise();
    private final Stopwatch unheard = Stopwatch.createStarted();
    private final Stopwatch withoutWork = Stopwatch.createUnstarted();
    private SchedulerLink.@Nullable Listener worker;
    private boolean drainIsKnown;
    private String refusal = "";

    PilotLink(BridgeLink bridge, Supplier<Optional<Duration>> timeLeft, Consumer<Launch> onLaunch) {
        this.bridge = bridge;
        this.timeLeft = timeLeft;
        this.onLaunch = onLaunch;
    }

    /** Gives the reason, if the node turns the pilot away for good. */
    Future<String> refused() {
        return refused.future();
    }

    /** Since a leader last took a report. */
    Duration unheard() {
        return unheard.elapsed();
    }

    /** Why the last report was not taken. */
    String refusal() {
        return refusal;
    }

    /** For how long the leader could have given it work, and has not. */
    Duration idle() {
        return withoutWork.elapsed();
    }

    /** The leader knows that it drains, and has sent again any launch that it missed. */
    boolean drainIsKnown() {
        return drainIsKnown;
    }

    void registerAgain() {
        drainIsKnown = false;
        Objects.requireNonNull(worker).onReset();
    }

    /** The next report that is taken starts the count again. */
    void onBusy() {
        withoutWork.reset();
    }

    @Override
    public Future<Void> open(SchedulerLink.Listener listener) {
        worker = listener;
        bridge.dial(this);
        return Future.succeededFuture();
    }

    @Override
    public Future<ReportAccepted> report(WorkerReport report) {
        WorkerReport.Builder stamped = report.toBuilder();
        stamped.getNodeBuilder().setAddress(bridge.ownAddress());
        timeLeft.get()
                .ifPresent(left -> stamped.getSampleBuilder()
                        .setSecondsLeft((int) Math.max(0, Math.min(left.toSeconds(), Integer.MAX_VALUE))));
        return bridge.call(FromPilot.newBuilder().setReport(stamped))
                .map(ToPilot::getAccepted)
                .onSuccess(accepted -> onAnswered(report, accepted))
                .onFailure(this::onFailed);
    }

    @Override
    public void onJoined() {
        registerAgain();
    }

    @Override
    public void onNews(ToPilot news) {
        if (news.hasOrders()) {
            for (Launch launch : news.getOrders().getLaunchesList()) {
                onBusy();
                onLaunch.accept(launch);
            }
            Objects.requireNonNull(worker).onOrders(news.getOrders());
        } else if (news.hasLeaderChanged()) {
            registerAgain();
        }
    }

    @Override
    public void onRefused(String why) {
        refused.tryComplete(why);
    }

    private void onAnswered(WorkerReport report, ReportAccepted accepted) {
        if (accepted.getRegisterAgain()) {
            drainIsKnown = false;
            return;
        }
        refusal = "";
        unheard.reset().start();
        drainIsKnown |= report.getDraining() && report.getComplete();
        if (!withoutWork.isRunning()) {
            withoutWork.start();
        }
    }

    private void onFailed(Throwable failure) {
        drainIsKnown = false;
        onBusy();
        String why = Bus.refusal(failure).sentence();
        if (bridge.isJoined() && !why.equals(refusal)) {
            refusal = why;
            LOG.warn("A report was not taken: {}", why);
        }
    }
}
