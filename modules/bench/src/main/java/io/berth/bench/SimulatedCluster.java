package io.berth.bench;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.bus.CancelJob;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.Launch;
import io.berth.api.bus.SubmitJob;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.config.Policy;
import io.berth.scheduling.Scheduler;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The real core between a simulated clock and workers, and the only class here that calls it. One thread owns it. */
final class SimulatedCluster {
    /** Traces count from 0, which to the core is a time that is unset. */
    private static final long ORIGIN = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

    private static final int DEFAULT_PRIORITY = 10;
    private static final ByteString COMMAND = ByteString.copyFromUtf8("true");

    private final Map<String, SimulatedWorker> workers = new HashMap<>();
    private final Scheduler scheduler;
    private long now = ORIGIN;

    record RunningTask(SimulatedWorker worker, Launch launch, long startTime) {
        long job() {
            return launch.getId().getJob();
        }
    }

    SimulatedCluster(Policy policy, List<Machine> machines) {
        scheduler = new Scheduler(policy, 1, "leader", Changes.getDefaultInstance());
        scheduler.expectNoHeartbeats();
        for (Machine machine : machines) {
            // Padded, so that a tie broken by name follows the order of the list.
            String name = "node-%06d".formatted(workers.size());
            SimulatedWorker worker = new SimulatedWorker(machine.offer(name));
            workers.put(name, worker);
            report(worker.registration(now));
        }
    }

    void advanceTo(long traceMs) {
        now = ORIGIN + traceMs;
    }

    /** Returns the job's id. */
    long submit(JobSpec spec, String user, long walltimeMs) {
        SubmitJob.Builder command = SubmitJob.newBuilder();
        command.getDraftBuilder()
                .setJob(JobRecord.newBuilder()
                        .setSpec(spec.toBuilder().addArgv(COMMAND))
                        .setOwner(user)
                        .setUser(user)
                        .setPriority(DEFAULT_PRIORITY)
                        .setWalltimeMs(walltimeMs));
        return Ids.parseJob(scheduler.submit(command.build(), Map.of(), now).getId());
    }

    void cancel(long job) {
        scheduler.cancel(
                CancelJob.newBuilder()
                        .setTarget(JobRef.newBuilder().setJob(job))
                        .setBy("the simulator")
                        .build(),
                now);
    }

    void finish(RunningTask task) {
        report(task.worker().finish(task.launch(), now - task.startTime(), now));
    }

    /** Lets the core decide, and returns the tasks that it started. */
    List<RunningTask> decide() {
        List<RunningTask> started = new ArrayList<>();
        boolean ranksFollow = false;
        for (WorkerOrders orders : scheduler.decide(now).orders()) {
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
                scheduler.report(report, now),
                "the core has forgotten %s",
                report.getNode().getName());
    }
}
