package io.berth.verticles.pool;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.bus.PilotDismissal;
import io.berth.api.bus.PilotFarewell;
import io.berth.api.bus.PilotKnock;
import io.berth.api.bus.PilotPass;
import io.berth.api.bus.PilotTicket;
import io.berth.api.bus.PoolDemand;
import io.berth.api.bus.PoolReport;
import io.berth.batch.BatchException;
import io.berth.batch.PilotLauncher;
import io.berth.batch.PilotLauncher.Handle;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.config.ConfigException;
import io.berth.config.PoolSettings;
import io.berth.config.Settings;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drives one {@link Fleet}: it tells the leader of every change, and makes one call to the batch system at a time. It
 * belongs to the pool verticle's event loop.
 */
final class RunningPool {
    private static final Logger LOG = LoggerFactory.getLogger(RunningPool.class);
    private static final Duration REPORT_PATIENCE = Duration.ofSeconds(8);

    // A batch system tells nothing unasked. It is asked soon after a change, and then less and less often.
    private static final long SHORTEST_LOOK_PAUSE_MS = 1000;
    private static final long LONGEST_LOOK_PAUSE_MS = 30_000;

    /** The node that a pool runs on. */
    record Site(Context context, Bus bus, Settings settings, String nodeId, Clock clock) {}

    private final Site site;
    private final PoolSettings pool;
    private final Fleet fleet;
    private final LedgerFile ledger;
    private final BatchCalls batch;

    private PoolReport reported = PoolReport.getDefaultInstance();
    private Future<?> reporting = Future.succeededFuture();
    private String refusal = "";
    /** Pilots that this run has begun, and how many of them the leader's last answer asks for. */
    private int begun;

    private int wanted;
    private boolean calling;
    private long lookPauseMs = SHORTEST_LOOK_PAUSE_MS;
    private long nextLookTime;

    RunningPool(Site site, PoolSettings pool, Fleet fleet, LedgerFile ledger, PilotLauncher launcher) {
        this.site = site;
        this.pool = pool;
        this.fleet = fleet;
        this.ledger = ledger;
        this.batch = new BatchCalls(site.context(), pool.name(), launcher);
    }

    /** Completes when the leader has answered or failed to. */
    Future<?> onHeartbeat() {
        report();
        act();
        return reporting;
    }

    Optional<PilotPass> admit(PilotKnock knock) {
        Optional<String> name = fleet.admit(knock, now());
        name.ifPresent(admitted -> onChange());
        return name.map(admitted -> PilotPass.newBuilder()
                .setName(admitted)
                .setNodeId(site.nodeId() + "/" + admitted)
                .setTerms(fleet.terms())
                .build());
    }

    void onFarewell(PilotFarewell farewell) {
        if (fleet.onFarewell(farewell.getName(), now())) {
            LOG.info("The pilot {} leaves: {}", farewell.getName(), farewell.getWhy());
            lookSoon();
            onChange();
        }
    }

    /** Completes when that is on the disk and the leader knows. */
    Future<?> resume() {
        fleet.resume();
        return ledger.write(fleet.ledger()).compose(stored -> reporting).compose(earlier -> onHeartbeat());
    }

    /** The pilots run on, for the next start to find. */
    void close() {
        batch.close();
    }

    private void onChange() {
        if (batch.isClosed()) {
            return;
        }
        ledger.write(fleet.ledger())
                .onFailure(failure ->
                        LOG.warn("The pool {} cannot store its pilots: {}", pool.name(), failure.getMessage()));
        fleet.takeDismissed()
                .forEach(name -> site.bus()
                        .request(
                                PoolAddresses.DISMISS,
                                PilotDismissal.newBuilder().setName(name).build())
                        .onFailure(failure -> LOG.debug("The bridge did not hear that {} is over", name, failure)));
        if (!currentReport().equals(reported)) {
            report();
        }
        act();
    }

    private PoolReport currentReport() {
        return fleet.report(site.settings().nodeName(), site.nodeId(), now());
    }

    private void report() {
        if (!reporting.isComplete()) {
            return;
        }
        reported = currentReport();
        int begunBefore = begun;
        Promise<Void> answered = Promise.promise();
        reporting = answered.future();
        site.bus()
                .requestWithin(PoolAddresses.REPORT, reported, REPORT_PATIENCE)
                .onComplete(answer -> {
                    wanted = begunBefore + (answer.succeeded() ? answer.result().getPilots() : 0);
                    if (answer.succeeded()) {
                        refusal = "";
                        fleet.onDemand(answer.result(), now());
                    } else {
                        onRefused(answer.cause());
                    }
                    answered.complete();
                    onChange();
                });
    }

    /** While another node has the name, no pilot from here could join. */
    private void onRefused(Throwable failure) {
        if (failure instanceof BerthException refused && refused.code() == ErrorCode.NAME_TAKEN) {
            fleet.onDemand(
                    PoolDemand.newBuilder()
                            .addAllSpare(
                                    fleet.handles().stream().map(Handle::name).toList())
                            .build(),
                    now());
            if (!refusal.equals(refused.sentence())) {
                refusal = refused.sentence();
                LOG.warn("The leader refuses a pool: {}", refusal);
            }
        }
    }

    private void act() {
        if (calling || batch.isClosed()) {
            return;
        }
        nextCall().ifPresent(call -> {
            calling = true;
            call.get().onComplete(outcome -> {
                calling = false;
                if (outcome.failed()) {
                    fleet.onTrouble(wordsOf(outcome.cause()), now());
                }
                onChange();
            });
        });
    }

    private Optional<Supplier<Future<?>>> nextCall() {
        if (now() >= nextLookTime && !fleet.handles().isEmpty()) {
            return Optional.of(this::look);
        }
        Optional<Handle> leaving = fleet.takeCancellation(now());
        if (leaving.isPresent()) {
            return Optional.of(() -> batch.cancel(leaving.get()).onSuccess(cancelled -> lookSoon()));
        }
        return begun < wanted && fleet.mayStart(now()) ? Optional.of(this::start) : Optional.empty();
    }

    private Future<?> start() {
        return site.bus()
                .request(PoolAddresses.ROUTE, Addresses.NOTHING)
                .compose(route -> {
                    PilotTicket ticket = PilotTickets.issue(pool, site.settings(), route);
                    List<Handle> others = fleet.handles();
                    fleet.add(ticket, now());
                    begun++;
                    return ledger.write(fleet.ledger())
                            .compose(stored -> batch.start(ticket, others))
                            .onSuccess(batchId -> {
                                LOG.info(
                                        "The pool {} has started the pilot {} as {}",
                                        pool.name(),
                                        ticket.getName(),
                                        batchId);
                                fleet.onSubmitted(ticket.getName(), batchId, now());
                            });
                })
                .andThen(outcome -> {
                    if (outcome.failed() && !batch.isClosed()) {
                        LOG.warn("The pool {} could not start a pilot: {}", pool.name(), wordsOf(outcome.cause()));
                        fleet.onSubmissionFailed(wordsOf(outcome.cause()), now());
                    }
                    lookSoon();
                });
    }

    private Future<?> look() {
        List<Handle> pilots = fleet.handles();
        lookPauseMs = Math.min(LONGEST_LOOK_PAUSE_MS, lookPauseMs * 3 / 2);
        return batch.look(pilots).andThen(outcome -> {
            if (outcome.succeeded()) {
                outcome.result()
                        .forEach((name, seen) -> fleet.onSighting(name, seen.sighting(), seen.lastWords(), now()));
            }
            fleet.judge(now());
            nextLookTime = now() + lookPauseMs;
        });
    }

    private void lookSoon() {
        lookPauseMs = SHORTEST_LOOK_PAUSE_MS;
        nextLookTime = Math.min(nextLookTime > now() ? nextLookTime : Long.MAX_VALUE, now() + lookPauseMs);
    }

    private static String wordsOf(Throwable failure) {
        if (failure instanceof BerthException refusal) {
            return refusal.sentence();
        }
        return failure instanceof BatchException || failure instanceof ConfigException
                ? String.valueOf(failure.getMessage())
                : failure.toString();
    }

    private long now() {
        return site.clock().millis();
    }
}
