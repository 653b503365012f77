package io.berth.verticles.scheduler;

import static io.berth.cluster.bus.Addresses.NOTHING;

import io.berth.api.bus.Batch;
import io.berth.api.bus.CancelJob;
import io.berth.api.bus.EndedBefore;
import io.berth.api.bus.JobCancelled;
import io.berth.api.bus.JobIds;
import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.SchedulerStatus;
import io.berth.api.bus.WaitReasons;
import io.berth.api.bus.WorkerReport;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.config.Retention;
import io.berth.config.Settings;
import io.berth.hardware.DiskSpace;
import io.berth.scheduling.Scheduler;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the scheduler core on the bus. It is ready once it has taken over from the disk. */
public final class SchedulerVerticle extends VerticleBase {
    private static final Logger LOG = LoggerFactory.getLogger(SchedulerVerticle.class);
    private static final int PURGED_PER_BATCH = 500;

    private final Bus bus;
    private final Settings settings;
    private final DiskSpace disk;
    private final Clock clock;
    private final Consumer<Throwable> onFatal;

    public SchedulerVerticle(Bus bus, Settings settings, DiskSpace disk, Clock clock, Consumer<Throwable> onFatal) {
        this.bus = bus;
        this.settings = settings;
        this.disk = disk;
        this.clock = clock;
        this.onFatal = onFatal;
    }

    @Override
    public Future<?> start() {
        Leadership leadership = new Leadership(context, bus, clock, this::restore, onFatal);
        Admission admission = new Admission(context, bus, leadership, disk);
        Retention.sweepInterval(settings.keepHistory())
                .ifPresent(interval ->
                        vertx.setPeriodic(Retention.FIRST_SWEEP_MS, interval.toMillis(), timer -> purge(leadership)));
        return Future.all(
                        bus.serve(Addresses.SUBMIT, admission::submit),
                        bus.serve(Addresses.CANCEL, command -> cancel(leadership.term(), command)),
                        bus.serve(Addresses.REPORT, report -> report(leadership.term(), report)),
                        bus.serve(Addresses.WAIT_REASONS, ids -> waitReasons(leadership.term(), ids)),
                        bus.serve(Addresses.STATUS, nothing -> status(leadership.term(), admission)),
                        bus.serve(Addresses.REFUSE_NEW_JOBS, nothing -> {
                            admission.refuseNewJobs();
                            return Future.succeededFuture(NOTHING);
                        }))
                .compose(serving -> leadership.takeOver());
    }

    private Scheduler restore(Batch stored) {
        return new Scheduler(settings.policy(), stored.getEpoch(), settings.nodeName(), stored.getChanges());
    }

    private static Future<JobCancelled> cancel(Term term, CancelJob command) {
        return term.execute((scheduler, now) -> JobCancelled.newBuilder()
                .setWasLive(scheduler.cancel(command.getTarget().getJob(), command.getBy(), now))
                .build());
    }

    private static Future<ReportAccepted> report(Term term, WorkerReport report) {
        return term.execute((scheduler, now) -> ReportAccepted.newBuilder()
                .setEpoch(term.epoch())
                .setRegisterAgain(!scheduler.report(report, now))
                .build());
    }

    private static Future<WaitReasons> waitReasons(Term term, JobIds ids) {
        return Future.succeededFuture(WaitReasons.newBuilder()
                .putAllByJob(term.scheduler().waitReasons(ids.getIdsList()))
                .build());
    }

    private static Future<SchedulerStatus> status(Term term, Admission admission) {
        return Future.succeededFuture(SchedulerStatus.newBuilder()
                .setMembers(term.scheduler().registeredNodes())
                .setQueueDepth(term.scheduler().waitingJobs())
                .setDraining(admission.isDraining())
                .build());
    }

    /** In small batches, so that a long history never holds up a submission. */
    private void purge(Leadership leadership) {
        EndedBefore expired = EndedBefore.newBuilder()
                .setTime(clock.millis() - settings.keepHistory().toMillis())
                .setLimit(PURGED_PER_BATCH)
                .build();
        bus.request(Addresses.FIND_EXPIRED, expired)
                .compose(ids -> leadership.term().execute((scheduler, now) -> scheduler.purge(ids.getIdsList())))
                .onSuccess(purged -> {
                    if (purged == PURGED_PER_BATCH) {
                        purge(leadership);
                    }
                })
                .onFailure(failure -> LOG.debug("Old jobs stay until the next sweep", failure));
    }
}
