package io.berth.bench;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.bus.CancelJob;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.Launch;
import io.berth.api.bus.SubmitJob;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.Changes;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.NodeRecord;
import io.berth.config.Policy;
import io.berth.scheduling.Decision;
import io.berth.scheduling.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The real core between a simulated clock and workers, and the only class here that calls it. One thread owns it. */
final class SimulatedCluster {
    /** Traces count from 0, which to the core is a time that is unset. */
    private static final long ORIGIN = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

    private static final int DEFAULT_PRIORITY = 10;
    private static final ByteString COMMAND = ByteString.copyFromUtf8("true");

    private final Policy policy;
    private final Consumer<Changes> disk;
    private final Map<String, SimulatedWorker> workers = new LinkedHashMap<>();
    private final Stopwatch inCore = Stopwatch.createUnstarted();
    private Scheduler scheduler;
    private long epoch;
    private long now = ORIGIN;

    record RunningTask(SimulatedWorker worker, Launch launch, long startTime) {
        long job() {
            return launch.getId().getJob();
        }
    }

    SimulatedCluster(Policy policy, List<NodeHardware> machines) {
        this(
                policy,
                IntStream.range(0, machines.size())
                        .mapToObj(number -> machines.get(number).offer(nodeName(number)))
                        .toList(),
                changes -> {});
    }

    SimulatedCluster(Policy policy, List<NodeRecord> offers, Consumer<Changes> disk) {
        this.policy = policy;
        this.disk = disk;
        offers.forEach(offer -> workers.put(offer.getName(), new SimulatedWorker(offer)));
        scheduler = newScheduler(Changes.getDefaultInstance());
        registerWorkers();
    }

    /** Padded, so that a tie broken by name follows the order of the numbers. */
    static String nodeName(int number) {
        return "node-%06d".formatted(number);
    }

    /** The time spent so far in the core, and not in the workers or the making of its messages. */
    Duration timeInCore() {
        return inCore.elapsed();
    }

    /** Replaces the core, as a new leader does. It starts nothing until the workers have registered. */
    void takeOver(Changes stored) {
        scheduler = newScheduler(stored);
    }

    void registerWorkers() {
        workers.values().forEach(worker -> report(worker.registration(now)));
    }

    Collection<SimulatedWorker> workers() {
        return workers.values();
    }

    void advanceTo(long traceMs) {
        now = ORIGIN + traceMs;
    }

    /** Returns the job's id. */
    long submit(JobSpec spec, String user, long walltimeMs) {
        return submit(JobDraft.newBuilder()
                .setJob(JobRecord.newBuilder()
                        .setSpec(spec.toBuilder().addArgv(COMMAND))
                        .setOwner(user)
                        .setUser(user)
                        .setPriority(DEFAULT_PRIORITY)
                        .setWalltimeMs(walltimeMs))
                .build());
    }

    long submit(JobDraft draft) {
        SubmitJob command = Wire.copy(SubmitJob.newBuilder().setDraft(draft).build(), SubmitJob.parser());
        return Ids.parseJob(
                timed(() -> scheduler.submit(command, Map.of(), now)).getId());
    }

    void cancel(long job) {
        scheduler.cancel(
                CancelJob.newBuilder()
                        .setTarget(JobRef.newBuilder().setJob(job))
                        .setBy("the simulator")
                        .build(),
                now);
    }

    void heartbeat(SimulatedWorker worker) {
        report(worker.heartbeat(now));
    }

    void confirmStart(RunningTask task) {
        report(task.worker().started(task.launch(), now));
    }

    void finish(RunningTask task) {
        report(task.worker().finish(task.launch(), now - task.startTime(), now));
    }

    /** Lets the core decide, and returns the tasks that it started. */
    List<RunningTask> decide() {
        List<RunningTask> started = new ArrayList<>();
        boolean ranksFollow = false;
        Decision decision = timed(() -> scheduler.decide(now));
        disk.accept(decision.changes());
        for (WorkerOrders orders : decision.orders()) {
            SimulatedWorker worker = requireNonNull(workers.get(orders.getNode()));
            checkState(orders.getStopsCount() == 0, "the core stopped a task on %s unasked", orders.getNode());
            for (Launch launch : orders.getLaunchesList()) {
                worker.start(launch);
                started.add(new RunningTask(worker, launch, now));
                if (launch.hasRendezvous() && launch.getRendezvous().getPort() == 0) {
                    report(worker.rendezvous(launch, now));
                    ranksFollow = true;
                }
            }
        }
        if (ranksFollow) {
            started.addAll(decide());
        }
        return started;
    }

    long grantedGpuMillionths() {
        return workers.values().stream()
                .mapToLong(SimulatedWorker::grantedGpuMillionths)
                .sum();
    }

    private void report(WorkerReport report) {
        checkState(
                timed(() -> scheduler.report(report, now)),
                "the core has forgotten %s",
                report.getNode().getName());
    }

    private Scheduler newScheduler(Changes stored) {
        Scheduler core = timed(() -> new Scheduler(policy, ++epoch, "leader", stored));
        core.expectNoHeartbeats();
        return core;
    }

    private <T> T timed(Supplier<T> call) {
        inCore.start();
        try {
            return call.get();
        } finally {
            inCore.stop();
        }
    }
}
