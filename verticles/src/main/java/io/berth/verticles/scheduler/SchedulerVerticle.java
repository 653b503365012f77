package io.berth.verticles.scheduler;

import static io.berth.cluster.bus.Addresses.NOTHING;

import com.google.common.collect.Sets;
import com.google.protobuf.Empty;
import io.berth.api.bus.Batch;
import io.berth.api.bus.CancelJob;
import io.berth.api.bus.EndedBefore;
import io.berth.api.bus.JobCancelled;
import io.berth.api.bus.JobIds;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.PoolDemand;
import io.berth.api.bus.PoolReport;
import io.berth.api.bus.RemoveSchedule;
import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.SettleTask;
import io.berth.api.bus.UpdateJob;
import io.berth.api.bus.WaitReasons;
import io.berth.api.bus.WorkerReport;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.ListPoolsResponse;
import io.berth.api.v1.ListSchedulesResponse;
import io.berth.api.v1.ListUsageResponse;
import io.berth.api.v1.RevokeNodeRequest;
import io.berth.api.v1.RevokeNodeResponse;
import io.berth.cluster.Roster;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.KeyAddresses;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.cluster.bus.Reads;
import io.berth.config.Retention;
import io.berth.config.Settings;
import io.berth.hardware.DiskSpace;
import io.berth.scheduling.Scheduler;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the scheduler core on the bus. It serves only while this master leads. */
public final class SchedulerVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(SchedulerVerticle.class);
    private static final int PURGED_PER_BATCH = 500;

    private final Bus bus;
    private final Roster roster;
    private final Settings settings;
    private final DiskSpace disk;
    private final Clock clock;
    private final Consumer<Throwable> onFatal;

    /** The only master is stopping. Read where a term is built, off the event loop. */
    private volatile boolean stopping;

    public SchedulerVerticle(
            Bus bus, Roster roster, Settings settings, DiskSpace disk, Clock clock, Consumer<Throwable> onFatal) {
        this.bus = bus;
        this.roster = roster;
        this.settings = settings;
        this.disk = disk;
        this.clock = clock;
        this.onFatal = onFatal;
    }

    @Override
    public Future<?> start() {
        Leadership leadership = new Leadership(context, bus, roster, clock, this::restore, onFatal);
        Admission admission = new Admission(context, bus, leadership, disk);
        Retention.sweepInterval(settings.keepHistory())
                .ifPresent(interval ->
                        vertx.setPeriodic(Retention.FIRST_SWEEP_MS, interval.toMillis(), timer -> purge(leadership)));
        return Future.all(List.of(
                        bus.serve(Addresses.SUBMIT, admission::submit),
                        bus.serve(Addresses.CANCEL, command -> cancel(leadership.term(), command)),
                        bus.serve(Addresses.SETTLE, command -> settle(leadership.term(), command)),
                        bus.serve(Addresses.UPDATE, command -> update(leadership.term(), command)),
                        bus.serve(Addresses.RETRY, new Revivals(bus, leadership, admission)::retry),
                        bus.serve(Addresses.REMOVE_SCHEDULE, command -> removeSchedule(leadership.term(), command)),
                        bus.serve(
                                Addresses.PUT_TOKEN,
                                token -> leadership.term().execute((scheduler, now) -> {
                                    scheduler.store(token);
                                    return NOTHING;
                                })),
                        bus.serve(Addresses.EXPLAIN, target -> explain(leadership.term(), target)),
                        bus.serve(Reads.QUEUE, new QueueReader(context, leadership, clock)::page),
                        bus.serve(Addresses.USAGE, nothing -> usage(leadership.term())),
                        bus.serve(Addresses.SCHEDULES, nothing -> schedules(leadership.term())),
                        bus.serve(Addresses.REPORT, report -> report(leadership.term(), report)),
                        bus.serve(PoolAddresses.REPORT, report -> report(leadership.term(), report)),
                        bus.serve(PoolAddresses.LIST, nothing -> pools(leadership.term())),
                        bus.serve(Addresses.WAIT_REASONS, ids -> waitReasons(leadership.term(), ids)),
                        new Vitals(context, roster, leadership, admission, disk).serve(bus),
                        bus.serve(
                                Addresses.SET_DRAINED,
                                command -> leadership
                                        .term()
                                        .execute((scheduler, now) -> scheduler.setDrained(command, now))),
                        bus.serve(KeyAddresses.EXPEL, command -> expel(leadership.term(), command)),
                        bus.serve(Addresses.REFUSE_NEW_JOBS, nothing -> stopTakingWork(leadership, admission))))
                .compose(serving -> leadership.start());
    }

    private Scheduler restore(Batch stored) {
        Scheduler scheduler =
                new Scheduler(settings.policy(), stored.getEpoch(), settings.nodeName(), stored.getChanges());
        if (stopping) {
            scheduler.stopStarting();
        }
        return scheduler;
    }

    /** It succeeds between terms too, or a node with a full disk could not be stopped. */
    private Future<Empty> stopTakingWork(Leadership leadership, Admission admission) {
        stopping = true;
        admission.refuseNewJobs();
        return Future.succeededFuture()
                .compose(ready -> leadership.term().execute((scheduler, now) -> {
                    scheduler.stopStarting();
                    return NOTHING;
                }))
                .otherwise(NOTHING);
    }

    private static Future<JobCancelled> cancel(Term term, CancelJob command) {
        return term.execute((scheduler, now) -> JobCancelled.newBuilder()
                .setWasLive(scheduler.cancel(command, now))
                .build());
    }

    private static Future<RevokeNodeResponse> expel(Term term, RevokeNodeRequest command) {
        return term.execute((scheduler, now) -> RevokeNodeResponse.newBuilder()
                .setInterruptedTasks(scheduler.expel(command.getName(), now))
                .build());
    }

    private static Future<Empty> settle(Term term, SettleTask command) {
        return term.execute((scheduler, now) -> {
            scheduler.settle(command, now);
            return NOTHING;
        });
    }

    private Future<ReportAccepted> report(Term term, WorkerReport report) {
        List<Long> doubtful = term.scheduler().doubtfulJobs(report);
        if (doubtful.isEmpty()) {
            return report(term, report, Set.of());
        }
        return bus.request(
                        Addresses.FIND_STATES,
                        JobIds.newBuilder().addAllIds(doubtful).build())
                .compose(recorded -> report(
                        term,
                        report,
                        Sets.difference(
                                Set.copyOf(doubtful), recorded.getByJobMap().keySet())));
    }

    private static Future<ReportAccepted> report(Term term, WorkerReport report, Set<Long> unrecordedJobs) {
        return term.executeUnawaited((scheduler, now) -> ReportAccepted.newBuilder()
                .setEpoch(term.epoch())
                .setRegisterAgain(!scheduler.report(report, unrecordedJobs, now))
                .build());
    }

    private static Future<PoolDemand> report(Term term, PoolReport report) {
        return term.execute((scheduler, now) -> {
                    scheduler.report(report, now);
                    return scheduler;
                })
                .map(scheduler -> scheduler.demandOf(report.getPool().getName()));
    }

    private static Future<ListPoolsResponse> pools(Term term) {
        return Future.succeededFuture(ListPoolsResponse.newBuilder()
                .addAllPools(term.scheduler().pools())
                .build());
    }

    private static Future<Empty> update(Term term, UpdateJob command) {
        return term.execute((scheduler, now) -> {
            scheduler.update(command, now);
            return NOTHING;
        });
    }

    private static Future<Empty> removeSchedule(Term term, RemoveSchedule command) {
        return term.execute((scheduler, now) -> {
            scheduler.removeSchedule(command);
            return NOTHING;
        });
    }

    private Future<WaitReasons> waitReasons(Term term, JobIds ids) {
        return Future.succeededFuture(WaitReasons.newBuilder()
                .putAllByJob(term.scheduler().waitReasons(ids.getIdsList(), clock.millis()))
                .build());
    }

    private Future<Explanation> explain(Term term, JobRef target) {
        return Future.succeededFuture(
                term.scheduler().explain(target.getJob(), clock.millis()).orElse(Explanation.getDefaultInstance()));
    }

    private Future<ListUsageResponse> usage(Term term) {
        return Future.succeededFuture(ListUsageResponse.newBuilder()
                .addAllUsers(term.scheduler().usage(clock.millis()))
                .build());
    }

    private static Future<ListSchedulesResponse> schedules(Term term) {
        return Future.succeededFuture(ListSchedulesResponse.newBuilder()
                .addAllSchedules(term.scheduler().schedules())
                .build());
    }

    /** In small batches, so that a long history never holds up a submission. */
    private void purge(Leadership leadership) {
        EndedBefore expired = EndedBefore.newBuilder()
                .setTime(clock.millis() - settings.keepHistory().toMillis())
                .setLimit(PURGED_PER_BATCH)
                .build();
        Future.succeededFuture()
                .map(ready -> leadership.term())
                .compose(leading -> bus.request(Addresses.FIND_EXPIRED, expired))
                .compose(ids -> leadership.term().execute((scheduler, now) -> scheduler.purge(ids.getIdsList())))
                .onSuccess(purged -> {
                    if (purged == PURGED_PER_BATCH) {
                        purge(leadership);
                    }
                })
                .onFailure(failure -> LOG.debug("Old jobs stay until the next sweep", failure));
    }
}
