package io.berth.cluster.bus;

import com.google.protobuf.Empty;
import com.google.protobuf.Timestamp;
import io.berth.api.Pilots;
import io.berth.api.bus.Batch;
import io.berth.api.bus.CancelJob;
import io.berth.api.bus.DiskCall;
import io.berth.api.bus.DiskReply;
import io.berth.api.bus.DrainWorker;
import io.berth.api.bus.EndedBefore;
import io.berth.api.bus.FindByKey;
import io.berth.api.bus.FindJob;
import io.berth.api.bus.JobCancelled;
import io.berth.api.bus.JobIds;
import io.berth.api.bus.JobQuery;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.JournalState;
import io.berth.api.bus.LeaderNews;
import io.berth.api.bus.LogRead;
import io.berth.api.bus.ReadLog;
import io.berth.api.bus.RemoveSchedule;
import io.berth.api.bus.ReportAccepted;
import io.berth.api.bus.Revival;
import io.berth.api.bus.SchedulerStatus;
import io.berth.api.bus.SetDrained;
import io.berth.api.bus.SettleTask;
import io.berth.api.bus.StatesOfJobs;
import io.berth.api.bus.StoredJobs;
import io.berth.api.bus.SubmitJob;
import io.berth.api.bus.TokenId;
import io.berth.api.bus.Tokens;
import io.berth.api.bus.UpdateJob;
import io.berth.api.bus.WaitReasons;
import io.berth.api.bus.Warnings;
import io.berth.api.bus.WorkerDrained;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TokenRecord;
import io.berth.api.v1.DrainNodeResponse;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.ListSchedulesResponse;
import io.berth.api.v1.ListUsageResponse;
import io.berth.api.v1.SubmitResponse;

/** Every way in which the verticles reach each other. An address is on the leader unless it says otherwise. */
public final class Addresses {
    public static final Empty NOTHING = Empty.getDefaultInstance();

    public static final Address<SubmitJob, SubmitResponse> SUBMIT =
            new Address<>("scheduler.submit", SubmitJob.getDefaultInstance(), SubmitResponse.getDefaultInstance());
    public static final Address<CancelJob, JobCancelled> CANCEL =
            new Address<>("scheduler.cancel", CancelJob.getDefaultInstance(), JobCancelled.getDefaultInstance());
    public static final Address<SettleTask, Empty> SETTLE =
            new Address<>("scheduler.settle", SettleTask.getDefaultInstance(), NOTHING);
    public static final Address<UpdateJob, Empty> UPDATE =
            new Address<>("scheduler.update", UpdateJob.getDefaultInstance(), NOTHING);
    public static final Address<JobRef, Warnings> RETRY =
            new Address<>("scheduler.retry", JobRef.getDefaultInstance(), Warnings.getDefaultInstance());
    public static final Address<RemoveSchedule, Empty> REMOVE_SCHEDULE =
            new Address<>("scheduler.unschedule", RemoveSchedule.getDefaultInstance(), NOTHING);
    public static final Address<SetDrained, DrainNodeResponse> SET_DRAINED = new Address<>(
            "scheduler.set-drained", SetDrained.getDefaultInstance(), DrainNodeResponse.getDefaultInstance());
    public static final Address<TokenRecord, Empty> PUT_TOKEN =
            new Address<>("scheduler.token", TokenRecord.getDefaultInstance(), NOTHING);
    public static final Address<WorkerReport, ReportAccepted> REPORT =
            new Address<>("scheduler.report", WorkerReport.getDefaultInstance(), ReportAccepted.getDefaultInstance());
    public static final Address<JobIds, WaitReasons> WAIT_REASONS =
            new Address<>("scheduler.reasons", JobIds.getDefaultInstance(), WaitReasons.getDefaultInstance());
    public static final Address<Empty, ListUsageResponse> USAGE =
            new Address<>("scheduler.usage", NOTHING, ListUsageResponse.getDefaultInstance());
    public static final Address<Empty, ListSchedulesResponse> SCHEDULES =
            new Address<>("scheduler.schedules", NOTHING, ListSchedulesResponse.getDefaultInstance());
    public static final Address<Empty, SchedulerStatus> STATUS =
            new Address<>("scheduler.status", NOTHING, SchedulerStatus.getDefaultInstance());
    public static final Address<Empty, Empty> REFUSE_NEW_JOBS = new Address<>("scheduler.drain", NOTHING, NOTHING);

    /** The verdict is unset if the job has no waiting task. */
    public static final Address<JobRef, Explanation> EXPLAIN =
            new Address<>("scheduler.explain", JobRef.getDefaultInstance(), Explanation.getDefaultInstance());

    /** Answers with the new epoch and the live records. */
    public static final Address<Empty, Batch> TAKE_OVER =
            new Address<>("journal.take-over", NOTHING, Batch.getDefaultInstance(), Routes::self);

    /** Answers once the batch is durable and published. */
    public static final Address<Batch, Empty> COMMIT =
            new Address<>("journal.commit", Batch.getDefaultInstance(), NOTHING, Routes::self);

    /** Asks the leader's journal to look after the other masters' disks. */
    public static final Address<Empty, JournalState> TEND =
            new Address<>("journal.tend", NOTHING, JournalState.getDefaultInstance(), Routes::self);

    public static final Address<DiskCall, DiskReply> DISK =
            new Address<>("journal.disk", DiskCall.getDefaultInstance(), DiskReply.getDefaultInstance(), Routes::self);

    public static final Address<FindJob, StoredJob> FIND_JOB =
            new Address<>("history.job", FindJob.getDefaultInstance(), StoredJob.getDefaultInstance());
    public static final Address<JobRef, Revival> FIND_REVIVAL =
            new Address<>("history.revival", JobRef.getDefaultInstance(), Revival.getDefaultInstance());
    public static final Address<JobIds, StatesOfJobs> FIND_STATES =
            new Address<>("history.states", JobIds.getDefaultInstance(), StatesOfJobs.getDefaultInstance());

    public static final Address<TokenId, Tokens> FIND_TOKEN =
            new Address<>("history.token", TokenId.getDefaultInstance(), Tokens.getDefaultInstance());
    public static final Address<Empty, Tokens> LIST_TOKENS =
            new Address<>("history.tokens", NOTHING, Tokens.getDefaultInstance());
    public static final Address<FindByKey, StoredJobs> FIND_BY_KEY =
            new Address<>("history.key", FindByKey.getDefaultInstance(), StoredJobs.getDefaultInstance());
    public static final Address<JobQuery, StoredJobs> QUERY_JOBS =
            new Address<>("history.query", JobQuery.getDefaultInstance(), StoredJobs.getDefaultInstance());
    public static final Address<EndedBefore, JobIds> FIND_EXPIRED =
            new Address<>("history.expired", EndedBefore.getDefaultInstance(), JobIds.getDefaultInstance());

    /** Published. */
    public static final Address<LeaderNews, Empty> LEADER_NEWS =
            new Address<>("events.news", LeaderNews.getDefaultInstance(), NOTHING);

    /** To this member's own verticles: it has heard of a new epoch, and its worker should register. */
    public static final Address<Empty, Empty> LEADER_CHANGED =
            new Address<>("events.leader", NOTHING, NOTHING, Routes::self);

    /** Published: these jobs have changed, and the change can be read. */
    public static final Address<JobIds, Empty> JOBS_CHANGED =
            new Address<>("events.jobs", JobIds.getDefaultInstance(), NOTHING);

    /** Served by a bridge for all of its pilots. {@link #orders} and {@link #logs} find the right one. */
    public static final Address<WorkerOrders, Empty> PILOT_ORDERS =
            new Address<>("bridge.orders", WorkerOrders.getDefaultInstance(), NOTHING, Routes::self);

    public static final Address<ReadLog, LogRead> PILOT_LOGS =
            new Address<>("bridge.logs", ReadLog.getDefaultInstance(), LogRead.getDefaultInstance(), Routes::self);

    private static final Address<WorkerOrders, Empty> WORKER_ORDERS =
            new Address<>("worker.orders", WorkerOrders.getDefaultInstance(), NOTHING);
    private static final Address<ReadLog, LogRead> WORKER_LOGS =
            new Address<>("worker.logs", ReadLog.getDefaultInstance(), LogRead.getDefaultInstance());

    private Addresses() {}

    public static Address<DiskCall, DiskReply> disk(int master) {
        return DISK.on(routes -> routes.master(master));
    }

    public static Address<WorkerOrders, Empty> orders(String nodeIdOrName) {
        return Pilots.poolNodeOf(nodeIdOrName)
                .map(PILOT_ORDERS::onNode)
                .orElseGet(() -> WORKER_ORDERS.onNode(nodeIdOrName));
    }

    public static Address<ReadLog, LogRead> logs(String nodeId) {
        return Pilots.poolNodeOf(nodeId).map(PILOT_LOGS::onNode).orElseGet(() -> WORKER_LOGS.onNode(nodeId));
    }

    /** Every member tells the time. */
    public static Address<Empty, Timestamp> clock(String node) {
        return new Address<>("service.clock", NOTHING, Timestamp.getDefaultInstance()).onNode(node);
    }

    public static Address<DrainWorker, WorkerDrained> drain(String node) {
        return new Address<>("worker.drain", DrainWorker.getDefaultInstance(), WorkerDrained.getDefaultInstance())
                .onNode(node);
    }
}
