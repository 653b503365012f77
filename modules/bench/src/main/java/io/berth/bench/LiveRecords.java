package io.berth.bench;

import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.records.Changes;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.records.UsageRecord;
import io.berth.api.v1.JobState;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a disk would give the next leader. */
final class LiveRecords {
    private final Map<Long, JobRecord> jobs = new LinkedHashMap<>();
    private final Map<String, TaskRecord> tasks = new LinkedHashMap<>();
    private final Map<String, NodeRecord> nodes = new LinkedHashMap<>();
    private final Map<String, UsageRecord> usages = new LinkedHashMap<>();
    private final Set<Environment> environments = new LinkedHashSet<>();
    private long nextJobId;

    void commit(Changes changes) {
        changes.getJobsList().forEach(job -> jobs.compute(job.getId(), (id, old) -> ifLive(job, job.getState())));
        changes.getTasksList()
                .forEach(task -> tasks.compute(
                        Ids.task(task.getJob(), task.getIndex()), (id, old) -> ifLive(task, task.getState())));
        changes.getNodesList().forEach(node -> nodes.put(node.getName(), node));
        changes.getUsagesList().forEach(usage -> usages.put(usage.getUser(), usage));
        environments.addAll(changes.getEnvironmentsList());
        nextJobId = Math.max(nextJobId, changes.getNextJobId());
    }

    Changes read() {
        Changes live = Changes.newBuilder()
                .setNextJobId(nextJobId)
                .addAllJobs(jobs.values())
                .addAllTasks(tasks.values())
                .addAllNodes(nodes.values())
                .addAllUsages(usages.values())
                .addAllEnvironments(environments)
                .build();
        return Wire.copy(live, Changes.parser());
    }

    private static <T> @Nullable T ifLive(T record, JobState state) {
        return JobStates.hasEnded(state) ? null : record;
    }
}
