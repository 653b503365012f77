package io.berth.verticles.worker.pilot;

import com.google.common.base.Stopwatch;
import io.berth.api.bus.FromPilot;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.PilotTicket;
import io.berth.api.bus.ReadLog;
import io.berth.config.Durations;
import io.berth.verticles.worker.RunningWorker;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a worker until it is idle, out of time, ended from outside, dismissed or out of patience. It belongs to its
 * verticle's context.
 */
final class Pilot {
    private static final Logger LOG = LoggerFactory.getLogger(Pilot.class);
    private static final long TICK_MS = 200;

    /** After KILL, for the jobs to go and their logs to reach the node; and for their results to follow. */
    private static final Duration LAST_LOGS = Duration.ofSeconds(5);

    private static final Duration LAST_WORDS = Duration.ofSeconds(10);

    private final Vertx vertx;
    private final PilotTicket ticket;
    private final Allotment allotment;
    private final Consumer<Departure> onDeparture;
    private final BridgeLink bridge;
    private final LogShipper logs;
    private final ResultGate results;
    private final PilotLink link;
    private final RunningWorker worker;
    private final Stopwatch sinceKill = Stopwatch.createUnstarted();
    private String leaving = "";
    private boolean takingLeave;
    private @Nullable Departure departure;

    Pilot(Context context, PilotTicket ticket, Allotment allotment, Consumer<Departure> onDeparture) {
        this.vertx = context.owner();
        this.ticket = ticket;
        this.allotment = allotment;
        this.onDeparture = onDeparture;
        this.bridge = new BridgeLink(vertx, ticket, allotment.offer());
        this.logs = new LogShipper(bridge, this::readLog);
        this.results = new ResultGate(vertx, logs);
        this.link = new PilotLink(bridge, allotment::timeLeft, logs::onLaunch);
        this.worker = new RunningWorker(context, allotment.site(), link, Clock.systemUTC());
    }

    Future<?> start() {
        link.refused().onSuccess(this::onRefused);
        return worker.start(results::before).onSuccess(started -> vertx.setPeriodic(TICK_MS, timer -> onTick()));
    }

    void onSignal(String name) {
        end("it was ended from outside, by " + name, true);
    }

    void close() {
        bridge.close();
        worker.close();
    }

    private Future<LogRead> readLog(ReadLog request) {
        return worker.readLog(request);
    }

    private void onTick() {
        if (departure != null) {
            if (worker.runningTasks() <= results.held() || isPastKillBy(LAST_WORDS)) {
                onDeparture.accept(departure);
            }
            return;
        }
        logs.onTick();
        if (isPastKillBy(LAST_LOGS)) {
            logs.giveUpOnEnded();
        }
        if (!worker.holdsNothing()) {
            link.onBusy();
        }
        Duration idleTimeout = Duration.ofMillis(ticket.getIdleTimeoutMs());
        if (allotment.timeLeft().filter(Duration::isNegative).isPresent()) {
            end("its walltime was nearly over", false);
        } else if (leaving.isEmpty() && link.idle().compareTo(idleTimeout) >= 0) {
            drain("it was idle for " + Durations.format(idleTimeout));
        }
        if (!leaving.isEmpty() && worker.holdsNothing() && link.drainIsKnown()) {
            takeLeave();
        }
        giveUpIfHopeless();
    }

    /** A launch that crosses this on its way still runs, and the pilot leaves after it. */
    private void drain(String why) {
        LOG.info("Taking no more jobs: {}", why);
        leaving = why;
        var unused = worker.drain();
        link.registerAgain();
    }

    private void end(String why, boolean fromOutside) {
        results.onPilotEnding(why, fromOutside);
        if (!sinceKill.isRunning()) {
            drain(why);
            kill();
        }
    }

    private void takeLeave() {
        if (!takingLeave) {
            takingLeave = true;
            bridge.call(FromPilot.newBuilder().setFarewell(leaving))
                    .onSuccess(heard -> depart(leaving, true))
                    .onFailure(failure -> takingLeave = false);
        }
    }

    /** Jobs run on while only the masters are away, as they do on any node. */
    private void giveUpIfHopeless() {
        Duration patience = Duration.ofMillis(ticket.getPatienceMs());
        boolean nothingToTell = worker.holdsNothing() && !bridge.isJoined();
        if (sinceKill.isRunning() && (nothingToTell || isPastKillBy(LAST_WORDS))) {
            depart(leaving, true);
        } else if (!bridge.isJoined() && bridge.silence().compareTo(patience) > 0) {
            depart("for " + Durations.format(patience) + " it could not reach " + bridge.trouble(), false);
        } else if (bridge.isJoined()
                && worker.runningTasks() == 0
                && link.unheard().compareTo(patience) > 0) {
            String why = link.refusal().isEmpty() ? worker.problem() : link.refusal();
            depart("for " + Durations.format(patience) + " no leader took its reports: " + why, false);
        }
    }

    /** A pool that has heard the farewell may dismiss the pilot before the answer is there. */
    private void onRefused(String why) {
        boolean wasLetIn = !bridge.ownAddress().isEmpty();
        depart(takingLeave ? leaving : "the node turned it away: " + why, wasLetIn);
    }

    /** Nobody will hear of its jobs again, so it only waits for their processes to go. */
    private void depart(String why, boolean expected) {
        if (departure == null) {
            departure = new Departure(why, expected);
            bridge.close();
            kill();
            onTick();
        }
    }

    private void kill() {
        if (!sinceKill.isRunning()) {
            sinceKill.start();
            worker.killAll();
        }
    }

    private boolean isPastKillBy(Duration time) {
        return sinceKill.elapsed().compareTo(time.plusMillis(ticket.getKillGraceMs())) > 0;
    }
}
