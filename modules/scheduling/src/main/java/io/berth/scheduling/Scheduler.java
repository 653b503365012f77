package io.berth.scheduling;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.bus.SubmitJob;
import io.berth.api.bus.WorkerReport;
import io.berth.api.records.Changes;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.JobState;
import io.berth.api.v1.SubmitResponse;
import io.berth.config.Policy;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.queue.Shape;
import io.berth.scheduling.requirement.Requirement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The scheduler core: no threads, I/O or clock. One thread owns it. Times are Unix milliseconds.
 *
 * <p>Commands change memory at once; {@link #decide} then starts what fits and returns all that must be written and
 * sent. A command's result may be shown to its caller only when the next decision is durable. If that fails, discard
 * this object and build another from the disk.
 *
 * <p>A {@link BerthException} is a refusal that changed nothing. Any other exception is a broken invariant.
 */
public final class Scheduler {
    private final Policy policy;
    private final String leader;
    private final ClusterState state;
    private final Lifecycle lifecycle;
    private final Reports reports;
    private final Dispatcher dispatcher;

    /** Begins an epoch from the live records, as the disk has them. */
    public Scheduler(Policy policy, long epoch, String leader, Changes stored) {
        this.policy = policy;
        this.leader = leader;
        this.state = new ClusterState(epoch, stored);
        this.lifecycle = new Lifecycle(state);
        this.reports = new Reports(state, lifecycle);
        this.dispatcher = new Dispatcher(state, lifecycle);
    }

    public SubmitResponse submit(SubmitJob command, Requirement requirement, long now) {
        if (policy.maxQueueSize() > 0 && state.waitingJobs() >= policy.maxQueueSize()) {
            throw new BerthException(
                    ErrorCode.QUEUE_FULL,
                    "the queue holds " + Text.count(state.waitingJobs(), "waiting job") + " and its limit is "
                            + policy.maxQueueSize()
                            + ". Submit again when some have started, or raise max_queue_size.");
        }
        JobRecord.Builder record = command.getDraft().getJob().toBuilder()
                .setState(JobState.QUEUED)
                .setSubmitTime(now);
        Job job = state.create(record, requirement, command.getDraft().getEnvironment());

        SubmitResponse.Builder response = SubmitResponse.newBuilder().setId(Long.toString(job.id()));
        WaitReasons.neverFits(job.shape(), state.nodes())
                .ifPresent(why -> response.addWarnings(
                        "job " + job.id() + " " + why + ". It will wait for a node that can take it."));
        return response.build();
    }

    /** Returns false if the job is not live. A running job ends when its worker says that its processes are gone. */
    public boolean cancel(long id, String by, long now) {
        Job job = state.job(id);
        if (job != null) {
            lifecycle.cancel(job, "cancelled by " + by, now);
        }
        return job != null;
    }

    /** Returns false if the worker must first send a complete report. */
    public boolean report(WorkerReport report, long now) {
        return reports.accept(report, now);
    }

    /** Deletes those of these jobs that are not live from the history, and returns how many they are. */
    public int purge(List<Long> ids) {
        List<Long> ended = ids.stream().filter(id -> state.job(id) == null).toList();
        state.outbox().otherChanges().addAllPurgedJobs(ended);
        return ended.size();
    }

    public Decision decide(long now) {
        dispatcher.startWhatFits(now);
        for (Node node : state.changedNodes()) {
            state.outbox()
                    .otherChanges()
                    .addNodeViews(
                            NodeViews.of(node, state).setLeader(node.name().equals(leader)));
        }
        state.changedNodes().clear();
        return state.takeDecision();
    }

    /** Why each of these jobs waits. Those that do not are left out. */
    public Map<Long, String> waitReasons(List<Long> ids) {
        Map<Shape, String> byShape = new HashMap<>();
        Map<Long, String> byJob = new HashMap<>();
        for (long id : ids) {
            Job job = state.job(id);
            if (job != null && job.hasTaskReady()) {
                byJob.put(id, byShape.computeIfAbsent(job.shape(), shape -> WaitReasons.of(shape, state.nodes())));
            }
        }
        return byJob;
    }

    public int waitingJobs() {
        return state.waitingJobs();
    }

    public int registeredNodes() {
        return (int) state.nodes().stream().filter(Node::isRegistered).count();
    }
}
