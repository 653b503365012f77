package io.berth.scheduling;

import io.berth.api.Ids;
import io.berth.api.bus.CancelJob;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.Launch;
import io.berth.api.bus.Revival;
import io.berth.api.bus.SetDrained;
import io.berth.api.bus.SettleTask;
import io.berth.api.bus.SubmitJob;
import io.berth.api.bus.UpdateJob;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.AttemptId;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Changes;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuShare;
import io.berth.api.records.JobRecord;
import io.berth.api.records.Settlement;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.DrainNodeResponse;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.JobState;
import io.berth.api.v1.Node;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.Usage;
import io.berth.config.Policy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The real core between a fake clock, disk and workers. Each call commits and delivers what it caused. */
final class FakeCluster {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private static final long HEARTBEAT_MS = 2000;

    final FakeDisk disk = new FakeDisk();
    final List<FakeWorker> workers = new ArrayList<>();
    final Map<String, Node> nodeViews = new HashMap<>();
    final List<Long> startOrder = new ArrayList<>();

    /** Those that never arrived, unless a test delivers them after all. */
    final List<WorkerOrders> lostOrders = new ArrayList<>();

    final Policy policy;
    Scheduler scheduler;
    long now = START.toEpochMilli();
    long wakeTime = Long.MAX_VALUE;
    Consumer<Decision> afterDecision = decision -> {};
    Runnable afterCrash = () -> {};
    boolean losingOrders;
    /** While set, commands gather for one decision. */
    boolean batching;

    private long epoch;
    private long nextHeartbeat = Long.MAX_VALUE;

    FakeCluster() {
        this(Map.of());
    }

    /** With these settings, named as variables without their prefix. */
    FakeCluster(Map<String, String> settings) {
        Map<String, String> variables = new HashMap<>();
        settings.forEach((key, value) -> variables.put("BERTH_" + key, value));
        this.policy = Policy.of(variables);
        crash();
    }

    /** One whose workers report every two seconds and are missed if they do not. It is too slow for days. */
    static FakeCluster withHeartbeats(Map<String, String> settings) {
        FakeCluster cluster = new FakeCluster(settings);
        cluster.nextHeartbeat = cluster.now + HEARTBEAT_MS;
        cluster.crash();
        return cluster;
    }

    static Exit.Builder code(int code) {
        return Exit.newBuilder().setKind(Exit.Kind.EXITED).setCode(code);
    }

    static Exit.Builder withoutStatus(Exit.Kind kind, String detail) {
        return Exit.newBuilder().setKind(kind).setDetail(detail);
    }

    FakeWorker join(String name, int gpus) {
        return join(FakeWorker.of(name, gpus));
    }

    FakeWorker join(FakeWorker worker) {
        workers.add(worker);
        report(worker, true);
        return worker;
    }

    SubmitResponse send(Draft draft) {
        return send(draft.command());
    }

    long submit(Draft draft) {
        return Long.parseLong(send(draft).getId());
    }

    List<Long> submit(int copies, Draft draft) {
        return Stream.generate(() -> submit(draft)).limit(copies).toList();
    }

    Explanation dryRun(Draft draft) {
        return send(draft.command().toBuilder().setDryRun(true).build()).getExplanation();
    }

    boolean cancel(long job) {
        return cancel(JobRef.newBuilder().setJob(job));
    }

    boolean cancel(long job, int index) {
        return cancel(JobRef.newBuilder().setJob(job).setTask(index));
    }

    void settle(JobRef target, Settlement.Builder settlement) {
        scheduler.settle(
                SettleTask.newBuilder()
                        .setTarget(target)
                        .setSettlement(settlement.setBy("root"))
                        .build(),
                now);
        commit();
    }

    void update(long job, UpdateJob.Builder change) {
        scheduler.update(change.setJob(job).build(), now);
        commit();
    }

    void hold(long job) {
        update(job, UpdateJob.newBuilder().setHeld(true));
    }

    void release(long job) {
        update(job, UpdateJob.newBuilder().setHeld(false));
    }

    void setPriority(long job, int priority) {
        update(job, UpdateJob.newBuilder().setPriority(priority));
    }

    void setWalltime(long job, Duration walltime) {
        update(job, UpdateJob.newBuilder().setWalltimeMs(walltime.toMillis()));
    }

    DrainNodeResponse setDrained(String node, boolean drained, String reason) {
        DrainNodeResponse response = scheduler.setDrained(
                SetDrained.newBuilder()
                        .setNode(node)
                        .setDrained(drained)
                        .setReason(reason)
                        .setBy("root")
                        .build(),
                now);
        commit();
        return response;
    }

    void retry(long job) {
        retry(job, task -> true);
    }

    void retry(long job, Predicate<TaskRecord> chosen) {
        Revival revival = disk.revival(job, chosen);
        scheduler.revive(revival, disk.parentsOf(record(job).getSpec()), now);
        commit();
    }

    /** Ends the first running attempt of the job. */
    void exit(long job, Exit.Builder exit) {
        exitFirst(id -> id.getJob() == job, exit);
    }

    void exit(long job, int index, Exit.Builder exit) {
        exitFirst(id -> id.getJob() == job && id.getIndex() == index, exit);
    }

    void finish(long job) {
        exit(job, code(0));
    }

    /** Completes what runs, and what that lets start, until nothing does. */
    void finishAll() {
        while (!running().isEmpty()) {
            exitFirst(id -> true, code(0));
        }
    }

    void stopHeartbeats() {
        nextHeartbeat = Long.MAX_VALUE;
        scheduler.expectNoHeartbeats();
    }

    void heartbeat() {
        inOneBatch(() -> workers.forEach(worker -> report(worker, false)));
    }

    /** Ends what has been told to stop, as TERM would. */
    void obeyStops() {
        for (FakeWorker worker : workers) {
            worker.running().stream()
                    .map(AttemptStatus::getId)
                    .filter(worker.stopping::containsKey)
                    .forEach(id -> worker.end(
                            id, Exit.newBuilder().setKind(Exit.Kind.SIGNALLED).setSignal(15), now));
        }
        heartbeat();
    }

    void deliverLostOrders() {
        lostOrders.forEach(orders -> addressee(orders).obey(orders));
        lostOrders.clear();
    }

    void report(FakeWorker worker, boolean complete) {
        if (worker.cutOff) {
            return;
        }
        if (!deliver(worker.report(complete, now))) {
            deliver(worker.report(true, now));
        }
        worker.forgetEnded();
        commit();
    }

    /** Decides at the times that the core asked for, and at no other. */
    void advance(Duration time) {
        long end = now + time.toMillis();
        while (Math.min(wakeTime, nextHeartbeat) <= end) {
            now = Math.max(now, Math.min(wakeTime, nextHeartbeat));
            if (nextHeartbeat <= now) {
                nextHeartbeat = now + HEARTBEAT_MS;
                heartbeat();
            } else {
                decide();
            }
        }
        now = end;
    }

    /** Loses all that is not on the disk. */
    void crash() {
        scheduler = new Scheduler(policy, ++epoch, "a", disk.liveRecords());
        if (nextHeartbeat == Long.MAX_VALUE) {
            scheduler.expectNoHeartbeats();
        }
        wakeTime = Long.MAX_VALUE;
        afterCrash.run();
    }

    /** Puts the disk back to these records, as {@code berth restore} does. No worker has reported yet. */
    void restore(Changes backup) {
        List.of(disk.jobs, disk.tasks, disk.nodes).forEach(Map::clear);
        disk.commit(backup.toBuilder().setNextJobId(1_000_000).build());
        epoch = Restoration.epochAt(now, epoch);
        now += 1000;
        crash();
        commit();
    }

    void restart() {
        restartAfter(Duration.ZERO);
    }

    void restartAfter(Duration downtime) {
        now += downtime.toMillis();
        crash();
        losingOrders = false;
        commit();
        workers.forEach(worker -> report(worker, true));
    }

    void commit() {
        if (!batching) {
            decide();
        }
    }

    void inOneBatch(Runnable commands) {
        batching = true;
        try {
            commands.run();
        } finally {
            batching = false;
            decide();
        }
    }

    FakeWorker worker(String name) {
        return workers.stream()
                .filter(worker -> worker.offer.getName().equals(name))
                .findFirst()
                .orElseThrow();
    }

    JobRecord record(long job) {
        return disk.jobs.get(job);
    }

    JobState state(long job) {
        return record(job).getState();
    }

    List<JobState> states(List<Long> jobs) {
        return jobs.stream().map(this::state).toList();
    }

    String reason(long job) {
        return scheduler
                .waitReasons(List.of(job), now)
                .getOrDefault(job, record(job).getReason());
    }

    Explanation why(long job) {
        return scheduler.explain(job, now).orElseThrow();
    }

    Usage usage(String user) {
        return scheduler.usage(now).stream()
                .filter(usage -> usage.getUser().equals(user))
                .findFirst()
                .orElseThrow();
    }

    TaskRecord task(long job, int index) {
        return disk.tasks.get(Ids.task(job, index));
    }

    List<AttemptRecord> attempts(long job) {
        return task(job, 0).getAttemptsList();
    }

    AttemptRecord lastAttempt(long job) {
        return attempts(job).get(attempts(job).size() - 1);
    }

    String nodeOf(long job) {
        return lastAttempt(job).getNode();
    }

    List<Integer> gpusOf(long job) {
        return lastAttempt(job).getGrant().getGpusList().stream()
                .map(GpuShare::getIndex)
                .toList();
    }

    List<Launch> launches() {
        return workers.stream().flatMap(worker -> worker.started.stream()).toList();
    }

    List<AttemptId> running() {
        return workers.stream()
                .flatMap(worker -> worker.running().stream())
                .map(AttemptStatus::getId)
                .toList();
    }

    List<Long> runningJobs() {
        return running().stream().map(AttemptId::getJob).toList();
    }

    private boolean deliver(WorkerReport report) {
        Set<Long> unrecorded = new HashSet<>(scheduler.doubtfulJobs(report));
        unrecorded.removeIf(disk.jobs::containsKey);
        return scheduler.report(report, unrecorded, now);
    }

    private SubmitResponse send(SubmitJob command) {
        SubmitResponse response = scheduler.submit(
                command, disk.parentsOf(command.getDraft().getJob().getSpec()), now);
        commit();
        return response;
    }

    private boolean cancel(JobRef.Builder target) {
        boolean wasLive = scheduler.cancel(
                CancelJob.newBuilder().setTarget(target).setBy("ada").build(), now);
        commit();
        return wasLive;
    }

    private void exitFirst(Predicate<AttemptId> chosen, Exit.Builder exit) {
        for (FakeWorker worker : workers) {
            for (AttemptStatus status : worker.running()) {
                if (chosen.test(status.getId())) {
                    worker.end(status.getId(), exit, now);
                    report(worker, false);
                    return;
                }
            }
        }
        throw new AssertionError("no such attempt is among those that run: " + running());
    }

    private void decide() {
        Decision decision = scheduler.decide(now);
        if (decision.wakeTime() <= now) {
            throw new AssertionError("the core asks to be woken at once, which would spin");
        }
        wakeTime = decision.wakeTime();
        disk.commit(decision.changes());
        decision.changes().getRemovedNodesList().forEach(nodeViews::remove);
        decision.changes().getNodeViewsList().forEach(node -> nodeViews.put(node.getName(), node));
        for (WorkerOrders orders : decision.orders()) {
            if (losingOrders || addressee(orders).cutOff) {
                lostOrders.add(orders);
            } else {
                orders.getLaunchesList()
                        .forEach(launch -> startOrder.add(launch.getId().getJob()));
                addressee(orders).obey(orders);
            }
        }
        afterDecision.accept(decision);
    }

    private FakeWorker addressee(WorkerOrders orders) {
        return workers.stream()
                .filter(worker -> worker.offer.getId().equals(orders.getNodeId()))
                .findFirst()
                .orElseThrow();
    }
}
