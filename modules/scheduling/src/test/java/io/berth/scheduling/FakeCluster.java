package io.berth.scheduling;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.Units;
import io.berth.api.bus.Launch;
import io.berth.api.bus.SubmitJob;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.AttemptStatus;
import io.berth.api.records.Exit;
import io.berth.api.records.GpuShare;
import io.berth.api.records.JobDraft;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.JobState;
import io.berth.api.v1.Node;
import io.berth.api.v1.SubmitResponse;
import io.berth.config.Policy;
import io.berth.scheduling.requirement.Requirements;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The real core between a fake clock, disk and workers. Each call commits and delivers what it caused. */
final class FakeCluster {
    final FakeDisk disk = new FakeDisk();
    final List<FakeWorker> workers = new ArrayList<>();
    final Map<String, Node> nodeViews = new HashMap<>();
    final List<Long> startOrder = new ArrayList<>();
    Scheduler scheduler;
    long now = 1_000_000_000;
    boolean losingOrders;
    private final Policy policy;
    private long epoch;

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

    static JobDraft.Builder job(double gpus, double cpus, int memoryMb) {
        JobDraft.Builder command = JobDraft.newBuilder();
        JobRecord.Builder job =
                command.getJobBuilder().setOwner("ada").setUser("ada").setPriority(10);
        job.getSpecBuilder()
                .addArgv(ByteString.copyFromUtf8("true"))
                .setTaskCount(1)
                .getResourcesBuilder()
                .setGpuCount((int) Math.ceil(gpus))
                .setGpuShareMillionths((int) (Math.min(1, gpus) * Units.WHOLE_GPU))
                .setCpuMillis((int) (cpus * Units.WHOLE_CPU))
                .setMemoryMb(memoryMb);
        return command;
    }

    static JobDraft.Builder gpus(double gpus) {
        return job(gpus, 0, 0);
    }

    static Exit.Builder code(int code) {
        return Exit.newBuilder().setKind(Exit.Kind.EXITED).setCode(code);
    }

    FakeWorker join(String name, int gpus) {
        return join(new FakeWorker(name, gpus, 8, 16_384));
    }

    FakeWorker join(FakeWorker worker) {
        workers.add(worker);
        report(worker, true);
        return worker;
    }

    SubmitResponse send(JobDraft.Builder job) {
        SubmitResponse response = scheduler.submit(
                SubmitJob.newBuilder().setDraft(job).build(),
                Requirements.compile(job.getJob().getSpec().getRequirement()),
                now);
        commit();
        return response;
    }

    long submit(JobDraft.Builder job) {
        return Long.parseLong(send(job).getId());
    }

    void cancel(long job) {
        scheduler.cancel(job, "ada", now);
        commit();
    }

    /** Ends the first running attempt of the job. */
    void exit(long job, Exit.Builder exit) {
        for (FakeWorker worker : workers) {
            for (AttemptStatus status : worker.running()) {
                if (status.getId().getJob() == job) {
                    worker.end(status.getId(), exit, now);
                    report(worker, false);
                    return;
                }
            }
        }
        throw new AssertionError("job " + job + " is not running on any worker");
    }

    void finish(long job) {
        exit(job, code(0));
    }

    void report(FakeWorker worker, boolean complete) {
        if (!scheduler.report(worker.report(complete, now), now)) {
            scheduler.report(worker.report(true, now), now);
        }
        worker.forgetEnded();
        commit();
    }

    void advance(Duration time) {
        now += time.toMillis();
    }

    /** Loses all that is not on the disk. */
    void crash() {
        scheduler = new Scheduler(policy, ++epoch, "a", disk.liveRecords());
    }

    void restart() {
        crash();
        losingOrders = false;
        workers.forEach(worker -> report(worker, true));
    }

    void commit() {
        Decision decision = scheduler.decide(now);
        disk.commit(decision.changes());
        decision.changes().getNodeViewsList().forEach(node -> nodeViews.put(node.getName(), node));
        if (!losingOrders) {
            decision.orders().forEach(orders -> {
                orders.getLaunchesList()
                        .forEach(launch -> startOrder.add(launch.getId().getJob()));
                worker(orders.getNode()).obey(orders);
            });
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

    String reason(long job) {
        return scheduler.waitReasons(List.of(job)).getOrDefault(job, record(job).getReason());
    }

    List<AttemptRecord> attempts(long job) {
        return disk.tasks.get(Ids.task(job, 0)).getAttemptsList();
    }

    AttemptRecord lastAttempt(long job) {
        return attempts(job).get(attempts(job).size() - 1);
    }

    List<Integer> gpusOf(long job) {
        return lastAttempt(job).getGrant().getGpusList().stream()
                .map(GpuShare::getIndex)
                .toList();
    }

    List<Launch> launches() {
        return workers.stream().flatMap(worker -> worker.started.stream()).toList();
    }
}
