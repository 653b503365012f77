package io.berth.scheduling;

import io.berth.api.bus.WorkerOrders;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.ScheduleRecord;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.placement.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers the next decision. A record that changes several times in one batch is written once. */
final class Outbox {
    private record TaskKey(long job, int index) {}

    private final long epoch;
    private final Map<Long, JobRecord> jobs = new LinkedHashMap<>();
    private final Map<TaskKey, TaskRecord> tasks = new LinkedHashMap<>();
    private final Map<String, WorkerOrders.Builder> ordersByNode = new LinkedHashMap<>();
    private final Map<String, ScheduleRecord> schedules = new LinkedHashMap<>();
    private final Map<String, NodeRecord> nodes = new LinkedHashMap<>();
    private final Set<Long> purged = new LinkedHashSet<>();
    private final Changes.Builder otherChanges = Changes.newBuilder();
    private final Tally tally = new Tally();

    Outbox(long epoch) {
        this.epoch = epoch;
    }

    void write(JobRecord job) {
        jobs.put(job.getId(), job);
    }

    void write(TaskRecord task) {
        tasks.put(new TaskKey(task.getJob(), task.getIndex()), task);
    }

    Tally tally() {
        return tally;
    }

    Changes.Builder otherChanges() {
        return otherChanges;
    }

    void write(ScheduleRecord schedule) {
        schedules.put(Schedules.nameOf(schedule), schedule);
    }

    void removeSchedule(String name) {
        schedules.remove(name);
        otherChanges.addRemovedSchedules(name);
    }

    void write(NodeRecord node) {
        nodes.put(node.getName(), node);
    }

    void removeNode(String name) {
        nodes.remove(name);
        dropOrdersFor(name);
        otherChanges.addRemovedNodes(name);
    }

    void purge(long job) {
        purged.add(job);
    }

    Decision toDecision(long wakeTime) {
        // A job that was retried after its purge was decided lives on.
        purged.removeAll(jobs.keySet());
        otherChanges
                .addAllPurgedJobs(purged)
                .addAllSchedules(schedules.values())
                .addAllNodes(nodes.values());
        List<WorkerOrders> orders = new ArrayList<>(ordersByNode.size());
        ordersByNode.values().forEach(draft -> orders.add(draft.build()));
        return new Decision(
                otherChanges
                        .addAllJobs(jobs.values())
                        .addAllTasks(tasks.values())
                        .build(),
                orders,
                tally.happenings(),
                wakeTime);
    }

    WorkerOrders.Builder ordersFor(Node node, long now, long listenedMs) {
        return ordersByNode
                .computeIfAbsent(
                        node.name(),
                        name -> WorkerOrders.newBuilder()
                                .setEpoch(epoch)
                                .setNode(name)
                                .setNodeId(node.id())
                                .setRegistration(node.orders().registration())
                                .setSequence(node.orders().next(listenedMs)))
                .setSentTime(now);
    }

    void dropOrdersFor(String node) {
        ordersByNode.remove(node);
    }
}
