package io.berth.scheduling;

import io.berth.api.bus.Launch;
import io.berth.api.bus.StopAttempt;
import io.berth.api.bus.WorkerOrders;
import io.berth.api.records.AttemptId;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StopCause;
import io.berth.api.records.TaskRecord;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gathers the next decision. A record that changes several times in one batch is written once. */
final class Outbox {
    private record TaskKey(long job, int index) {}

    private final long epoch;
    private final Map<Long, JobRecord> jobs = new LinkedHashMap<>();
    private final Map<TaskKey, TaskRecord> tasks = new LinkedHashMap<>();
    private final Map<String, WorkerOrders.Builder> ordersByNode = new LinkedHashMap<>();
    private final Changes.Builder otherChanges = Changes.newBuilder();

    Outbox(long epoch) {
        this.epoch = epoch;
    }

    void write(JobRecord job) {
        jobs.put(job.getId(), job);
    }

    void write(TaskRecord task) {
        tasks.put(new TaskKey(task.getJob(), task.getIndex()), task);
    }

    Changes.Builder otherChanges() {
        return otherChanges;
    }

    void launch(String node, Launch launch) {
        ordersFor(node).addLaunches(launch);
    }

    void stop(String node, AttemptId attempt, StopCause cause) {
        ordersFor(node).addStops(StopAttempt.newBuilder().setId(attempt).setCause(cause));
    }

    Decision toDecision() {
        return new Decision(
                otherChanges
                        .addAllJobs(jobs.values())
                        .addAllTasks(tasks.values())
                        .build(),
                ordersByNode.values().stream().map(WorkerOrders.Builder::build).toList());
    }

    private WorkerOrders.Builder ordersFor(String node) {
        return ordersByNode.computeIfAbsent(
                node, name -> WorkerOrders.newBuilder().setEpoch(epoch).setNode(name));
    }
}
