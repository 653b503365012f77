package io.berth.scheduling;

import static java.util.Objects.requireNonNull;

import io.berth.api.JobStates;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.Changes;
import io.berth.api.records.Environment;
import io.berth.api.records.JobRecord;
import io.berth.api.records.NodeRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.JobState;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Ticket;
import io.berth.scheduling.queue.WaitQueue;
import io.berth.scheduling.requirement.Requirement;
import io.berth.scheduling.requirement.Requirements;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The live records and the indexes over them. A record enters through the same {@code install} method whether a
 * command changed it or the disk returned it, so a restart cannot rebuild a different state.
 */
final class ClusterState {
    private final long epoch;
    private final Map<Long, Job> jobs = new HashMap<>();
    private final Map<String, Node> nodes = new TreeMap<>();
    private final Environments environments = new Environments();
    private final WaitQueue queue = new WaitQueue();
    private final Set<Node> roomierNodes = new LinkedHashSet<>();
    private final Set<Node> changedNodes = new LinkedHashSet<>();
    private Outbox outbox;
    private long nextJobId;
    private int waitingJobs;

    ClusterState(long epoch, Changes stored) {
        this.epoch = epoch;
        this.outbox = new Outbox(epoch);
        this.nextJobId = Math.max(1, stored.getNextJobId());
        stored.getNodesList().forEach(this::install);
        stored.getEnvironmentsList().forEach(environments::offer);
        for (JobRecord job : stored.getJobsList()) {
            installNew(job, Requirements.compileStored(job.getSpec().getRequirement()));
        }
        stored.getTasksList().forEach(task -> install(liveJob(task.getJob()), task));
    }

    long epoch() {
        return epoch;
    }

    @Nullable
    Job job(long id) {
        return jobs.get(id);
    }

    Job liveJob(long id) {
        return requireNonNull(jobs.get(id), () -> "job " + id + " is not live");
    }

    @Nullable
    Node node(String name) {
        return nodes.get(name);
    }

    Collection<Node> nodes() {
        return nodes.values();
    }

    Environment environmentOf(Job job) {
        return environments.get(job.record().getSpec().getEnvironmentDigest());
    }

    WaitQueue queue() {
        return queue;
    }

    int waitingJobs() {
        return waitingJobs;
    }

    Outbox outbox() {
        return outbox;
    }

    /** The nodes that may now fit a job that they did not fit before. */
    Set<Node> roomierNodes() {
        return roomierNodes;
    }

    /** The nodes whose published view is out of date. */
    Set<Node> changedNodes() {
        return changedNodes;
    }

    Decision takeDecision() {
        Decision decision = outbox.toDecision();
        outbox = new Outbox(epoch);
        return decision;
    }

    Job create(JobRecord.Builder record, Requirement requirement, Environment environment) {
        JobRecord numbered = record.setId(nextJobId++).build();
        outbox.otherChanges().setNextJobId(nextJobId);
        if (environments.offer(environment)) {
            outbox.otherChanges().addEnvironments(environment);
        }
        outbox.write(numbered);
        return installNew(numbered, requirement);
    }

    void write(Job job, JobRecord record) {
        if (!record.equals(job.record())) {
            outbox.write(record);
            install(job, record);
        }
    }

    void write(Job job, TaskRecord task) {
        outbox.write(task);
        install(job, task);
    }

    Node write(NodeRecord record) {
        outbox.otherChanges().addNodes(record);
        return install(record);
    }

    void remove(Node node) {
        outbox.otherChanges().addRemovedNodes(node.name());
        nodes.remove(node.name());
        roomierNodes.remove(node);
        changedNodes.remove(node);
    }

    private Node install(NodeRecord record) {
        Node node = nodes.computeIfAbsent(record.getName(), name -> new Node(record));
        node.ledger().changeOffer(record);
        queue.onAdChanged(node.name());
        roomierNodes.add(node);
        changedNodes.add(node);
        return node;
    }

    private Job installNew(JobRecord record, Requirement requirement) {
        Job job = new Job(record, requirement);
        jobs.put(job.id(), job);
        environments.retain(record.getSpec().getEnvironmentDigest());
        waitingJobs += waiting(record);
        updateTicket(job);
        return job;
    }

    private void install(Job job, JobRecord record) {
        waitingJobs += waiting(record) - waiting(job.record());
        job.replace(record);
        updateTicket(job);
        if (JobStates.hasEnded(record.getState())) {
            jobs.remove(job.id());
            environments.release(record.getSpec().getEnvironmentDigest());
        }
    }

    private void install(Job job, TaskRecord task) {
        TaskRecord before = job.runningTask(task.getIndex());
        boolean running = task.getState() == JobState.RUNNING;
        if (before != null) {
            Node node = nodeOf(Tasks.lastAttempt(before));
            node.ledger().release(Tasks.lastAttemptId(before));
            if (!running) {
                roomierNodes.add(node);
            }
        }
        if (running) {
            AttemptRecord attempt = Tasks.lastAttempt(task);
            nodeOf(attempt).ledger().reserve(Tasks.lastAttemptId(task), attempt.getGrant());
        }
        job.replace(task);
        updateTicket(job);
    }

    private Node nodeOf(AttemptRecord attempt) {
        Node node = requireNonNull(nodes.get(attempt.getNode()), () -> "no node " + attempt.getNode());
        changedNodes.add(node);
        return node;
    }

    private void updateTicket(Job job) {
        Ticket ticket = job.hasTaskReady() ? new Ticket(job.id(), job.record().getPriority(), job.shape()) : null;
        if (Objects.equals(ticket, job.ticket)) {
            return;
        }
        if (job.ticket != null) {
            queue.remove(job.ticket);
        }
        if (ticket != null) {
            queue.add(ticket);
        }
        job.ticket = ticket;
    }

    private static int waiting(JobRecord record) {
        return record.getState() == JobState.QUEUED ? 1 : 0;
    }
}
