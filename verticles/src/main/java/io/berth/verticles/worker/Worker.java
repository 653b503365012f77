package io.berth.verticles.worker;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.StopCause;
import io.berth.api.v1.Enforcement;
import io.berth.hardware.Machine;
import io.berth.runner.Supervisor;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between the leader and the supervisor, and has the last word on the node's devices. It makes a repeated launch
 * harmless, refuses an older leader, and keeps each result until it is acknowledged. One report is in flight at a time,
 * and what happens meanwhile shares the next. It belongs to the worker verticle's context.
 */
final class Worker implements SchedulerLink.Listener, Supervisor.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    /** A report that is unanswered for this many heartbeats is taken for lost, before the leader misses the node. */
    private static final int PATIENCE_HEARTBEATS = 4;

    private final SchedulerLink link;
    private final Supervisor supervisor;
    private final Supplier<Optional<String>> diskShortage;
    private final Clock clock;
    private final AttemptLedger ledger = new AttemptLedger();
    private final Cards cards;
    private final Launches launches;
    private final Gathering gathering;
    private final OrderGate gate = new OrderGate();
    private final Promise<Void> registered = Promise.promise();
    private final Promise<Void> drained = Promise.promise();

    private Enforcement enforcement = Enforcement.getDefaultInstance();
    private NodeRecord offer = NodeRecord.getDefaultInstance();
    private long offerEdition;
    private boolean connected;
    private boolean draining;
    private boolean killing;
    private boolean mustRegister = true;
    private boolean hasNews;
    private @Nullable Future<ReportAccepted> awaitedAnswer;
    private int heartbeatsWaited;

    /** Why the leader will not have this node. */
    private String refusal = "";

    /** Why nothing can start. Each heartbeat judges afresh, so a sick node is retried at that pace and no faster. */
    private String problem = "";

    Worker(
            SchedulerLink link,
            Supervisor supervisor,
            ProcessSpecs specs,
            Supplier<Optional<String>> diskShortage,
            Outsiders outsiders,
            Gathering gathering,
            Clock clock) {
        this.gathering = gathering;
        this.cards = new Cards(ledger, outsiders);
        this.link = link;
        this.supervisor = supervisor;
        this.launches = new Launches(ledger, cards, specs, supervisor, this::onStatus, clock);
        this.diskShortage = diskShortage;
        this.clock = clock;
    }

    /** Completes when the leader first knows all that runs here. */
    Future<Void> registered() {
        return registered.future();
    }

    String problem() {
        return refusal.isEmpty() ? problem : refusal;
    }

    Set<AttemptId> running() {
        return ledger.running();
    }

    boolean holdsNothing() {
        return ledger.all().isEmpty();
    }

    /** Asks for no more work. Completes when nothing runs and the leader knows it. */
    Future<Void> drain() {
        draining = true;
        report();
        return drained.future();
    }

    /** Stops what runs, also if the supervisor is away just now, and starts nothing more. */
    void killAll() {
        killing = true;
        ledger.running().forEach(id -> supervisor.stop(id, StopCause.STOP_SHUTDOWN));
    }

    void onSample(Machine.Snapshot snapshot) {
        if (cards.onSample(snapshot) && !mustRegister) {
            report();
        }
    }

    void onHeartbeat() {
        if (connected) {
            problem = diskShortage.get().orElse("");
        }
        if (awaitedAnswer != null && ++heartbeatsWaited >= PATIENCE_HEARTBEATS) {
            abandonReport();
        }
        report();
    }

    @Override
    public void onOrders(WorkerOrders orders) {
        OrderGate.Verdict verdict = gate.admit(orders);
        if (verdict == OrderGate.Verdict.GAP) {
            onReset();
        }
        // Without the supervisor the ledger may be wrong. Registering afterwards makes the leader repeat its orders.
        if (verdict != OrderGate.Verdict.OBEY || !connected) {
            return;
        }
        if (orders.getLaunchesCount() > 0) {
            launches.obey(orders, nodeObjection());
        }
        orders.getWalltimesList().forEach(change -> supervisor.setWalltime(change.getId(), change.getWalltimeMs()));
        // The supervisor would answer for an attempt that it has forgotten with a second, false result.
        orders.getStopsList().stream()
                .filter(stop -> !ledger.hasEnded(stop.getId()))
                .forEach(stop -> supervisor.stop(stop.getId(), stop.getCause()));
    }

    @Override
    public void onReset() {
        abandonReport();
        report();
    }

    @Override
    public void onEnforcement(Enforcement latest) {
        enforcement = latest;
        if (!mustRegister) {
            report();
        }
    }

    @Override
    public void onConnected(List<AttemptStatus> all) {
        connected = true;
        problem = diskShortage.get().orElse("");
        ledger.replaceAll(all.stream().map(cards::onStatus).toList());
        cards.judge();
        if (killing) {
            killAll();
        }
        onReset();
    }

    @Override
    public void onStatus(AttemptStatus status) {
        Exit exit = status.getExit();
        if (exit.getKind() == Exit.Kind.NOT_STARTED
                && exit.getStopCause() == StopCause.NOT_STOPPED
                && !exit.getUnsuitable()) {
            problem = exit.getDetail();
        }
        ledger.record(cards.onStatus(status));
        reportSoon();
    }

    @Override
    public void onDisconnected(String why) {
        connected = false;
        problem = "its supervisor cannot be reached: " + why;
        report();
    }

    private Optional<String> nodeObjection() {
        return killing ? Optional.of("the node is stopping") : diskShortage.get();
    }

    private void reportSoon() {
        hasNews = true;
        if (!gathering.waitsForMore(ledger, this::reportAnyNews)) {
            report();
        }
    }

    private void reportAnyNews() {
        if (hasNews) {
            report();
        }
    }

    private void report() {
        hasNews = true;
        if (awaitedAnswer != null || (mustRegister && !connected)) {
            return;
        }
        if (mustRegister) {
            gate.beginRegistration();
        }
        NodeRecord latest =
                cards.machine().node().toBuilder().setEnforcement(enforcement).build();
        offerEdition += latest.equals(offer) ? 0 : 1;
        offer = latest;
        WorkerReport report = WorkerReport.newBuilder()
                .setNode(offer)
                .setNodeEdition(offerEdition)
                .setSample(cards.sample())
                .setProblem(problem)
                .setDraining(draining)
                .setComplete(mustRegister)
                .addAllAttempts(mustRegister ? ledger.all() : ledger.unreported())
                .setSentTime(clock.millis())
                .setRegistration(gate.registration())
                .setObeyedOrders(gate.obeyed())
                .build();
        heartbeatsWaited = 0;
        hasNews = false;
        mustRegister = false;
        Future<ReportAccepted> answer = link.report(report);
        awaitedAnswer = answer;
        answer.onComplete(outcome -> {
            if (!answer.equals(awaitedAnswer)) {
                return;
            }
            if (outcome.succeeded()) {
                onAccepted(report, outcome.result());
            } else {
                onFailed(outcome.cause());
            }
        });
    }

    /** Whatever answer it still gets is ignored, and the next report says everything again. */
    private void abandonReport() {
        awaitedAnswer = null;
        mustRegister = true;
    }

    /** The next heartbeat, or the next leader's greeting, tries again. */
    private void onFailed(Throwable failure) {
        abandonReport();
        // With no leader to tell, the supervisor keeps the results for the next start.
        if (draining && connected && ledger.running().isEmpty()) {
            drained.tryComplete();
        }
        if (failure instanceof BerthException refused
                && refused.code() == ErrorCode.NAME_TAKEN
                && !refusal.equals(refused.sentence())) {
            refusal = refused.sentence();
            LOG.warn("The leader refuses this worker: {}", refusal);
        }
    }

    private void onAccepted(WorkerReport report, ReportAccepted accepted) {
        if (!gate.follow(accepted.getEpoch()) || accepted.getRegisterAgain()) {
            abandonReport();
            // A registration that came to nothing waits for the heartbeat, or an old leader would be asked without
            // pause.
            if (!report.getComplete()) {
                report();
            }
            return;
        }
        awaitedAnswer = null;
        refusal = "";
        for (AttemptStatus status : report.getAttemptsList()) {
            if (ledger.acknowledge(status)) {
                supervisor.forget(status.getId());
                cards.forget(status.getId());
            }
        }
        registered.tryComplete();
        if (hasNews) {
            reportSoon();
        } else if (report.getDraining() && ledger.running().isEmpty() && ledger.unreportedCount() == 0) {
            drained.tryComplete();
        }
    }
}
