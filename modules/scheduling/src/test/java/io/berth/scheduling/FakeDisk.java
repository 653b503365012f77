package io.berth.scheduling;

import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.records.Changes;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TaskRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What has been committed. */
final class FakeDisk {
    final Map<Long, JobRecord> jobs = new TreeMap<>();
    final Map<String, TaskRecord> tasks = new TreeMap<>();
    final Map<String, NodeRecord> nodes = new TreeMap<>();
    final List<Environment> environments = new ArrayList<>();
    private long nextJobId = 1;

    void commit(Changes changes) {
        changes.getJobsList().forEach(job -> jobs.put(job.getId(), job));
        changes.getTasksList().forEach(task -> tasks.put(Ids.task(task.getJob(), task.getIndex()), task));
        changes.getRemovedNodesList().forEach(nodes::remove);
        changes.getNodesList().forEach(node -> nodes.put(node.getName(), node));
        changes.getPurgedJobsList().forEach(jobs::remove);
        environments.addAll(changes.getEnvironmentsList());
        nextJobId = Math.max(nextJobId, changes.getNextJobId());
    }

    Changes liveRecords() {
        return Changes.newBuilder()
                .setNextJobId(nextJobId)
                .addAllNodes(nodes.values())
                .addAllEnvironments(environments)
                .addAllJobs(jobs.values().stream()
                        .filter(job -> !JobStates.hasEnded(job.getState()))
                        .toList())
                .addAllTasks(tasks.values().stream()
                        .filter(task -> !JobStates.hasEnded(task.getState()))
                        .toList())
                .build();
    }
}
