package io.berth.scheduling;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.berth.api.JobStates;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.Environment;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TaskRecord;
import io.berth.config.Policy;
import io.berth.scheduling.fairshare.Backlog;
import io.berth.scheduling.fairshare.UsageAccount;
import io.berth.scheduling.fairshare.UsageAccounts;
import io.berth.scheduling.jobs.CommonParts;
import io.berth.scheduling.jobs.DependencyGraph;
import io.berth.scheduling.jobs.Environments;
import io.berth.scheduling.jobs.JobIds;
import io.berth.scheduling.jobs.ListedCommands;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.jobs.WaitingJobs;
import io.berth.scheduling.placement.Holding;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.Nodes;
import io.berth.scheduling.placement.Packing;
import io.berth.scheduling.pools.Pools;
import io.berth.scheduling.queue.Ranking;
import io.berth.scheduling.queue.Ticket;
import io.berth.scheduling.queue.WaitQueue;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The live records and the indexes over them. A record enters through the same {@code install} method whether a
 * command changed it or the disk returned it, so a restart cannot rebuild a different state.
 */
final class ClusterState {
    private final Policy policy;
    private final long epoch;
    private final Map<Long, Job> jobs = new HashMap<>();
    private final Nodes nodes = new Nodes();
    private final Pools pools = new Pools();
    private final Environments environments = new Environments();
    private final CommonParts commonParts = new CommonParts();
    private final WaitQueue queue = new WaitQueue(line -> new Prospects(this).isOnlyBusy(line));
    private final Alarms alarms = new Alarms();
    private final Queue<Job> unseen = new ArrayDeque<>();
    private final DependencyGraph dependencyGraph = new DependencyGraph();
    private final Packing packing = new Packing();
    private final WaitingJobs waiting = new WaitingJobs();
    private final ListeningClock listening = new ListeningClock();
    private final GangDeadlines gangDeadlines;
    private final UsageAccounts accounts;
    private final Restoration restoration;
    private final JobIds jobIds;
    private Outbox outbox;
    private long now;

    ClusterState(Policy policy, long epoch, Changes stored) {
        this.policy = policy;
        this.epoch = epoch;
        this.outbox = new Outbox(epoch);
        this.gangDeadlines = new GangDeadlines(policy.gangTimeout(), nodes, pools);
        this.jobIds = new JobIds(Math.max(policy.firstJobId(), stored.getNextJobId()));
        this.accounts = new UsageAccounts(policy, stored.getUsagesList());
        stored.getNodesList().forEach(nodes::install);
        this.restoration = new Restoration(epoch, nodes);
        stored.getEnvironmentsList().forEach(environments::offer);
        Map<Long, ByteString> commandLines = new HashMap<>();
        stored.getCommandListsList().forEach(list -> commandLines.put(list.getJob(), list.getLines()));
        stored.getJobsList().forEach(job -> installNew(job, commandLines.getOrDefault(job.getId(), ByteString.EMPTY)));
        stored.getTasksList().forEach(task -> install(liveJob(task.getJob()), task));
    }

    Policy policy() {
        return policy;
    }

    long epoch() {
        return epoch;
    }

    long now() {
        return now;
    }

    Restoration restoration() {
        return restoration;
    }

    /** Lets the restored jobs into the queue once every worker has reported, or has been given up. */
    void reviewRestoration() {
        if (restoration.endsWait()) {
            jobs.values().forEach(this::updateTicket);
        }
    }

    ListeningClock listening() {
        return listening;
    }

    long listenedMs() {
        return listening.at(now);
    }

    GangDeadlines gangDeadlines() {
        return gangDeadlines;
    }

    /** Every command and question begins with this. */
    void advanceTo(long time) {
        now = time;
        while (!unseen.isEmpty()) {
            updateTicket(unseen.remove());
        }
        alarms.takeDue(now).forEach(this::updateTicket);
        nodes.liftBlocks(now);
    }

    long nextAlarm() {
        return unseen.isEmpty() ? Math.min(alarms.next(), nodes.nextLift()) : 0;
    }

    @Nullable
    Job job(long id) {
        return jobs.get(id);
    }

    Collection<Job> jobs() {
        return jobs.values();
    }

    Job liveJob(long id) {
        return requireNonNull(jobs.get(id), () -> "job " + id + " is not live");
    }

    /** Null unless the records have that very attempt running on that node. */
    @Nullable
    TaskRecord runningTask(Node node, AttemptId id) {
        Job job = jobs.get(id.getJob());
        TaskRecord task = job == null ? null : job.runningTask(id.getIndex());
        if (task == null) {
            return null;
        }
        AttemptRecord attempt = TaskRecords.lastAttempt(task);
        return attempt.getNumber() == id.getNumber() && attempt.getNode().equals(node.name()) ? task : null;
    }

    Nodes nodes() {
        return nodes;
    }

    Pools pools() {
        return pools;
    }

    /** It reads every live job, and happens only when a pool comes, goes, or changes its state or its offer. */
    void onPoolsChanged() {
        gangDeadlines.onNodesChanged();

        jobs.values().stream().filter(PoolPreferences::mayInsist).forEach(this::updateTicket);
    }

    Environment environmentOf(Job job) {
        return environments.get(job.spec().getEnvironmentDigest());
    }

    WaitQueue queue() {
        return queue;
    }

    Ranking ranking() {
        return new Ranking(accounts, policy.ageing(), now);
    }

    UsageAccounts accounts() {
        return accounts;
    }

    DependencyGraph dependencyGraph() {
        return dependencyGraph;
    }

    Packing packing() {
        return packing;
    }

    WaitingJobs waiting() {
        return waiting;
    }

    JobIds jobIds() {
        return jobIds;
    }

    Outbox outbox() {
        return outbox;
    }

    Decision takeDecision(long wakeTime) {
        outbox.otherChanges().addAllUsages(accounts.takeUnwritten());
        Decision decision = outbox.toDecision(wakeTime);
        outbox = new Outbox(epoch);
        return decision;
    }

    /** Makes a job live: a new one under the next id, or one that had ended under its own. */
    Job enter(JobRecord record, JobDraft draft) {
        if (!jobIds.isUsed(record.getId())) {
            outbox.otherChanges().setNextJobId(jobIds.use(record.getId()));
            outbox.tally().onSubmitted(record);
        }
        if (environments.offer(draft.getEnvironment())) {
            outbox.otherChanges().addEnvironments(draft.getEnvironment());
        }
        if (!draft.getCommandLines().isEmpty()) {
            outbox.otherChanges()
                    .addCommandLists(
                            CommandList.newBuilder().setJob(record.getId()).setLines(draft.getCommandLines()));
        }
        outbox.write(record);
        return installNew(record, draft.getCommandLines());
    }

    void write(Job job, JobRecord record) {
        if (!record.equals(job.record())) {
            outbox.tally().onChange(record);
            outbox.write(record);
            install(job, record);
        }
        updateTicket(job);
    }

    /** The job's place in the queue follows when its own record is written. */
    void write(Job job, TaskRecord task) {
        TaskRecord before = job.runningTask(task.getIndex());
        boolean ends = before != null && !TaskRecords.hasLiveAttempt(task);
        outbox.tally().onChange(job, task);
        outbox.write(task);
        if (before != null && TaskRecords.holdsTheSame(before, task)) {
            job.replace(task);
            return;
        }
        install(job, task);
        // Else a backlog of long jobs would be overdue just when one of them frees its GPU.
        if (ends && backlogOf(job).isDeep() && queue.isOldestOfItsUser(job.newTicket())) {
            accounts.toChange(job.record().getUser(), now).markServed(now);
        }
    }

    Node write(NodeRecord record) {
        outbox.write(record);
        gangDeadlines.onNodesChanged();

        return nodes.install(record);
    }

    void remove(Node node) {
        outbox.removeNode(node.name());
        nodes.remove(node);
        gangDeadlines.onNodesChanged();
    }

    private Job installNew(JobRecord record, ByteString commandLines) {
        Job job = new Job(commonParts.sharedIn(record), ListedCommands.of(commandLines));
        jobs.put(job.id(), job);
        environments.retain(job.spec().getEnvironmentDigest());
        dependencyGraph.onLive(record);
        packing.observe(job.spec().getResources());
        countBacklog(job, 1);
        waiting.count(record, 1);
        // Its tasks may be yet to come, so the next command takes the first look.
        unseen.add(job);
        return job;
    }

    private void install(Job job, JobRecord record) {
        JobRecord before = job.record();
        waiting.count(before, -1);
        waiting.count(record, 1);
        countBacklog(job, -1);
        job.replace(record);
        countBacklog(job, 1);
        if (record.getWalltimeMs() != before.getWalltimeMs()) {
            for (TaskRecord task : job.runningTasks()) {
                install(job, task);
                nodes.markRoomier(nodes.get(TaskRecords.lastAttempt(task).getNode()));
            }
        }
        if (JobStates.hasEnded(record.getState())) {
            jobs.remove(job.id());
            environments.release(job.spec().getEnvironmentDigest());
            dependencyGraph.onEnded(record);
        }
    }

    private void install(Job job, TaskRecord task) {
        UsageAccount account = accounts.of(job.record().getUser());
        TaskRecord before = job.runningTask(task.getIndex());
        boolean running = TaskRecords.hasLiveAttempt(task);
        if (before != null) {
            AttemptRecord attempt = TaskRecords.lastAttempt(before);
            Node node = nodes.get(attempt.getNode());
            node.ledger().release(TaskRecords.lastAttemptId(before));
            account.book(attempt.getGrant(), -1);
            if (!running) {
                onFreed(node, account.user());
            }
        }
        if (running) {
            AttemptRecord attempt = TaskRecords.lastAttempt(task);
            Node node = nodes.get(attempt.getNode());
            long endTime = Holding.endOf(attempt.getStartTime(), job.record().getWalltimeMs());
            node.ledger().reserve(new Holding(TaskRecords.lastAttemptId(task), attempt.getGrant(), endTime));
            account.book(attempt.getGrant(), 1);
            node.markUsed();
            nodes.markChanged(node);
        }

        countBacklog(job, -1);
        job.replace(task);
        countBacklog(job, 1);
    }

    private void onFreed(Node node, String user) {
        queue.onTaskEnded(user);
        nodes.markRoomier(node);
        if (accounts.hasCaps(user)) {
            queue.onRoomUnderCap(user);
        }
    }

    private void updateTicket(Job job) {
        long eligibleTime = restoration.holdsBack(job.record()) ? Job.NEVER : job.eligibleTime();
        job.exclusions().lapse(now);
        long lapseTime = JobStates.hasEnded(job.record().getState())
                ? Job.NEVER
                : Math.min(job.exclusions().nextLapse(), PoolPreferences.update(job, this));
        alarms.set(job, Math.min(lapseTime, eligibleTime > now ? eligibleTime : Job.NEVER));
        Ticket ticket = eligibleTime <= now ? job.newTicket() : null;
        if (Objects.equals(ticket, job.ticket)) {
            return;
        }
        if (job.ticket != null) {
            queue.remove(job.ticket);
        }
        job.ticket = ticket == null ? null : queue.add(ticket);
        if (job.spec().getGang()) {
            gangDeadlines.onTicketChanged(job);
        }
    }

    private Backlog backlogOf(Job job) {
        return accounts.of(job.record().getUser()).backlog();
    }

    /** A gang takes one turn, however many tasks it has. */
    private void countBacklog(Job job, int sign) {
        int tasks = job.record().getHeld() || job.record().getAwaitedCount() > 0 ? 0 : job.waitingTasks();
        backlogOf(job).add((long) sign * (job.spec().getGang() ? Math.min(1, tasks) : tasks));
    }
}
