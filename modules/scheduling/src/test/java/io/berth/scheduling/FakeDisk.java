package io.berth.scheduling;

import com.google.protobuf.ByteString;
import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.bus.Revival;
import io.berth.api.records.Changes;
import io.berth.api.records.CommandList;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.JobSpec;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.ScheduleRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.records.UsageRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.jobs.TaskRecords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What has been committed. */
final class FakeDisk {
    final Map<Long, JobRecord> jobs = new TreeMap<>();
    final Map<String, TaskRecord> tasks = new TreeMap<>();
    final Map<String, NodeRecord> nodes = new TreeMap<>();
    final Map<String, UsageRecord> usages = new TreeMap<>();
    final Map<String, ScheduleRecord> schedules = new TreeMap<>();
    final Map<Long, CommandList> commandLists = new TreeMap<>();
    /** One entry for each write, so that a needless one shows. */
    final List<Environment> environments = new ArrayList<>();

    private long nextJobId = 1;

    void commit(Changes changes) {
        changes.getRemovedNodesList().forEach(nodes::remove);
        changes.getRemovedSchedulesList().forEach(schedules::remove);
        changes.getJobsList().forEach(job -> jobs.put(job.getId(), job));
        changes.getTasksList().forEach(task -> tasks.put(Ids.task(task.getJob(), task.getIndex()), task));
        changes.getNodesList().forEach(node -> nodes.put(node.getName(), node));
        changes.getUsagesList().forEach(usage -> usages.put(usage.getUser(), usage));
        changes.getSchedulesList().forEach(schedule -> schedules.put(Schedules.nameOf(schedule), schedule));
        changes.getCommandListsList().forEach(list -> commandLists.put(list.getJob(), list));
        environments.addAll(changes.getEnvironmentsList());
        changes.getPurgedJobsList().forEach(this::purge);
        nextJobId = Math.max(nextJobId, changes.getNextJobId());
    }

    Changes liveRecords() {
        List<JobRecord> live = liveJobs();
        return Changes.newBuilder()
                .setNextJobId(nextJobId)
                .addAllNodes(nodes.values())
                .addAllUsages(usages.values())
                .addAllSchedules(schedules.values())
                .addAllJobs(live)
                .addAllEnvironments(live.stream()
                        .flatMap(job -> environmentOf(job.getSpec()))
                        .distinct()
                        .toList())
                .addAllCommandLists(live.stream()
                        .map(job -> commandLists.get(job.getId()))
                        .filter(Objects::nonNull)
                        .toList())
                .addAllTasks(tasks.values().stream()
                        .filter(task -> !JobStates.hasEnded(task.getState()))
                        .toList())
                .build();
    }

    List<JobRecord> liveJobs() {
        return jobs.values().stream()
                .filter(job -> !JobStates.hasEnded(job.getState()))
                .toList();
    }

    List<TaskRecord> tasksOf(long job) {
        return tasks.values().stream().filter(task -> task.getJob() == job).toList();
    }

    Map<Long, JobState> parentsOf(JobSpec spec) {
        Map<Long, JobState> states = new HashMap<>();
        Stream.concat(spec.getAfterList().stream(), spec.getAfterAnyList().stream())
                .filter(jobs::containsKey)
                .forEach(parent -> states.put(parent, jobs.get(parent).getState()));
        return states;
    }

    /** With those of the job's failed and cancelled tasks, or of a gang's ranks, that are chosen. */
    Revival revival(long job, Predicate<TaskRecord> chosen) {
        Revival.Builder revival = Revival.newBuilder();
        CommandList commands = commandLists.getOrDefault(job, CommandList.getDefaultInstance());
        revival.getDraftBuilder().setJob(jobs.get(job)).setCommandLines(commands.getLines());
        environmentOf(jobs.get(job).getSpec()).forEach(revival.getDraftBuilder()::setEnvironment);
        tasksOf(job).stream()
                .filter(task -> jobs.get(job).getSpec().getGang() || TaskRecords.endedBadly(task))
                .filter(chosen)
                .forEach(revival::addTasks);
        return revival.build();
    }

    private Stream<Environment> environmentOf(JobSpec spec) {
        ByteString digest = spec.getEnvironmentDigest();
        return environments.stream()
                .filter(environment -> environment.getDigest().equals(digest))
                .limit(1);
    }

    private void purge(long job) {
        jobs.remove(job);
        commandLists.remove(job);
        tasks.values().removeIf(task -> task.getJob() == job);
    }
}
