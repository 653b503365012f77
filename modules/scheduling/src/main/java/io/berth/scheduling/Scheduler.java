package io.berth.scheduling;

import com.google.common.primitives.Longs;
import io.berth.api.BerthException;
import io.berth.api.TaskIndices;
import io.berth.api.bus.CancelJob;
import io.berth.api.bus.ClusterLoad;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.PoolDemand;
import io.berth.api.bus.PoolReport;
import io.berth.api.bus.RemoveSchedule;
import io.berth.api.bus.Revival;
import io.berth.api.bus.SetDrained;
import io.berth.api.bus.SettleTask;
import io.berth.api.bus.SubmitJob;
import io.berth.api.bus.UpdateJob;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.records.TokenRecord;
import io.berth.api.v1.DrainNodeResponse;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.JobState;
import io.berth.api.v1.Pool;
import io.berth.api.v1.Schedule;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.Usage;
import io.berth.config.Policy;
import io.berth.scheduling.jobs.ListedCommands;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.pools.KnownPool;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The scheduler core: no threads, I/O or clock. One thread owns it. Times are Unix milliseconds.
 *
 * <p>Commands change memory at once; {@link #decide} then starts what fits and returns all that must be written and
 * sent. A command's result may be shown to its caller only when the next decision is durable. If that fails, discard
 * this object and build another from the disk.
 *
 * <p>A {@link BerthException} is a refusal that changed nothing. Any other exception is a broken invariant.
 */
public final class Scheduler {
    private final String leader;
    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Dependencies dependencies;
    private final Intake intake;
    private final Amendments amendments;
    private final Settlements settlements;
    private final Schedules schedules;
    private final Silences silences;
    private final NodeRegistry registry;
    private final Reports reports;
    private final PoolReports poolReports;
    private final Dispatcher dispatcher;

    /** Begins an epoch from the live records, as the disk has them. */
    public Scheduler(Policy policy, long epoch, String leader, Changes stored) {
        this.leader = leader;
        this.state = new ClusterState(policy, epoch, stored);
        Orders orders = new Orders(state);
        this.lifecycle = new Lifecycle(state, orders);
        this.dependencies = new Dependencies(state, lifecycle);
        this.intake = new Intake(state, lifecycle, dependencies);
        this.amendments = new Amendments(state, orders);
        this.settlements = new Settlements(state, orders);
        this.schedules = new Schedules(state, intake, stored.getSchedulesList());
        Outcomes outcomes = new Outcomes(state, lifecycle, orders);
        this.silences = new Silences(state, outcomes);
        this.registry = new NodeRegistry(state, outcomes, silences);
        this.reports =
                new Reports(state, registry, silences, outcomes, orders, new Survivors(state, lifecycle, outcomes));
        this.poolReports = new PoolReports(state, registry);
        this.dispatcher = new Dispatcher(state, lifecycle);
    }

    /**
     * Makes a job or a schedule, or for a dry run only explains. Its requirements must have been checked.
     *
     * @param parents the states, on the disk, of the jobs that it is to come after
     */
    public SubmitResponse submit(SubmitJob command, Map<Long, JobState> parents, long now) {
        state.advanceTo(now);
        JobRecord.Builder record = intake.prepare(command.getDraft(), command.getByAdmin());
        SubmitResponse.Builder response = SubmitResponse.newBuilder();
        if (Schedules.isSchedule(command)) {
            response.setSchedule(ScheduleViews.of(schedules.add(command)));
        }
        Explainer explainer = new Explainer(state);
        if (command.getDryRun()) {
            if (!response.hasSchedule()) {
                intake.requireRoom();
            }
            Dependencies.Outlook outlook = dependencies.outlook(record.getSpec(), parents);
            return response.setExplanation(explainer.dryRun(record, outlook)).build();
        }
        Job job = response.hasSchedule()
                ? new Job(record.build(), ListedCommands.NONE)
                : intake.submit(record, command.getDraft(), parents);
        if (!response.hasSchedule()) {
            response.setId(Long.toString(job.id()));
        }
        explainer
                .warning(job, response.hasSchedule() ? "its job" : "job " + job.id())
                .ifPresent(response::addWarnings);
        return response.build();
    }

    /** Returns false if the target is not live. What runs ends when its worker says that its processes are gone. */
    public boolean cancel(CancelJob command, long now) {
        state.advanceTo(now);
        JobRef target = command.getTarget();
        Job job = state.job(target.getJob());
        if (job == null) {
            return false;
        }
        String reason = "cancelled by " + command.getBy();
        if (target.hasTask()
                && TaskIndices.positionOf(job.spec(), target.getTask()).isEmpty()) {
            return false;
        }
        if (!target.hasTask() || !job.spec().hasArray()) {
            lifecycle.cancel(job, reason);
            return true;
        }
        TaskRecord task = job.liveTask(target.getTask());
        if (task != null) {
            lifecycle.cancel(job, task, reason);
        }
        return task != null;
    }

    /** The tasks end as the command says, when their workers say that their processes are gone. */
    public void settle(SettleTask command, long now) {
        state.advanceTo(now);
        settlements.apply(command);
    }

    public void update(UpdateJob command, long now) {
        state.advanceTo(now);
        amendments.apply(command);
    }

    /** The revival must have been read from the disk after the job last ended. */
    public void revive(Revival revival, Map<Long, JobState> parents, long now) {
        state.advanceTo(now);
        intake.revive(revival, parents);
    }

    public void removeSchedule(RemoveSchedule command) {
        schedules.remove(command);
    }

    /** The core has no use for a token, but it is committed in order with everything else. */
    public void store(TokenRecord token) {
        state.outbox().otherChanges().addTokens(token);
    }

    /** Returns false if the worker must first send a complete report. A name that is another's is refused. */
    public boolean report(WorkerReport report, long now) {
        return report(report, Set.of(), now);
    }

    /** The attempts of jobs that the disk has no record of were submitted after a backup, and are left to finish. */
    public boolean report(WorkerReport report, Set<Long> unrecordedJobs, long now) {
        state.advanceTo(now);
        return reports.accept(report, unrecordedJobs);
    }

    /** The jobs to look for on the disk before the report is taken. There are none unless the cluster was restored. */
    public List<Long> doubtfulJobs(WorkerReport report) {
        if (!report.getComplete() || !state.restoration().hasHappened()) {
            return List.of();
        }
        return report.getAttemptsList().stream()
                .filter(status -> !status.hasExit())
                .map(status -> status.getId().getJob())
                .filter(id -> state.job(id) == null)
                .distinct()
                .toList();
    }

    /** The answer is ready after the next decision. A name that is another node's pool's is refused. */
    public void report(PoolReport report, long now) {
        state.advanceTo(now);
        poolReports.hear(report);
    }

    public PoolDemand demandOf(String pool) {
        return poolReports.demandOf(pool);
    }

    public List<Pool> pools() {
        return state.pools().all().stream().map(KnownPool::view).toList();
    }

    /** Closes a node to new work, or opens it again. What runs there goes on. */
    public DrainNodeResponse setDrained(SetDrained command, long now) {
        state.advanceTo(now);
        return registry.setDrained(command);
    }

    /** Forgets a worker that can never report again. Returns how many attempts that ended. */
    public int expel(String node, long now) {
        state.advanceTo(now);
        return registry.expel(node);
    }

    /** The only master is stopping, so nothing more starts on any node. This is not stored: it ends with the epoch. */
    public void stopStarting() {
        state.nodes().closeAll();
    }

    /** For a simulation whose workers cannot fail, and so report only their news. Silence then means nothing. */
    public void expectNoHeartbeats() {
        state.listening().stop();
    }

    /** Deletes those of these jobs that are not live from the history, and returns how many they are. */
    public int purge(List<Long> ids) {
        List<Long> ended = ids.stream().filter(id -> state.job(id) == null).toList();
        ended.forEach(state.outbox()::purge);
        return ended.size();
    }

    public Decision decide(long now) {
        state.advanceTo(now);
        state.listening().onDecision(now);
        silences.judge();
        poolReports.judge();
        state.reviewRestoration();
        state.gangDeadlines().expired(now).forEach(expiry -> lifecycle.fail(expiry.gang(), expiry.reason()));
        dependencies.tellChildren();
        schedules.takeDueTurns();
        state.advanceTo(now);
        dispatcher.startWhatFits();
        poolReports.answer();
        for (Node node : state.nodes().takeUnpublished()) {
            state.outbox()
                    .otherChanges()
                    .addNodeViews(
                            NodeViews.of(node, state).setLeader(node.name().equals(leader)));
        }
        return state.takeDecision(Longs.min(
                state.nextAlarm(),
                schedules.nextTime(),
                silences.nextTime(),
                poolReports.nextTime(),
                state.gangDeadlines().nextTime(now)));
    }

    /** Why each of these jobs waits. One with no waiting task is left out, unless it runs on a node that is silent. */
    public Map<Long, String> waitReasons(List<Long> ids, long now) {
        state.advanceTo(now);
        Explainer explainer = new Explainer(state);
        Map<Long, String> byJob = new HashMap<>();
        Map<Long, String> stalled = silences.reasonsByJob();
        for (long id : ids) {
            waiting(id)
                    .map(explainer::reason)
                    .or(() -> Optional.ofNullable(stalled.get(id)))
                    .ifPresent(reason -> byJob.put(id, reason));
        }
        return byJob;
    }

    /** Empty if the job has no waiting task. It reads the whole queue, so it is for answering a person. */
    public Optional<Explanation> explain(long id, long now) {
        state.advanceTo(now);
        return waiting(id).map(new Explainer(state)::explain);
    }

    public List<Usage> usage(long now) {
        state.advanceTo(now);
        // A mere question about a user opens an account too.
        return state.accounts().all().stream()
                .filter(account ->
                        account.record().getTime() != 0 || state.waiting().of(account.user()) > 0)
                .map(account -> UsageViews.of(account, state))
                .toList();
    }

    /** It reads every live job, so it is for answering a person. */
    public Lineup lineup(long now) {
        state.advanceTo(now);
        return new Lineup(state);
    }

    public List<Schedule> schedules() {
        return schedules.all().stream().map(ScheduleViews::of).toList();
    }

    public ClusterLoad census(long now) {
        state.advanceTo(now);
        return Census.take(state);
    }

    public int waitingJobs() {
        return state.waiting().all();
    }

    private Optional<Job> waiting(long id) {
        return Optional.ofNullable(state.job(id)).filter(job -> job.waitingTasks() > 0);
    }
}
