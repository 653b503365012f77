package io.berth.service.jobs;

import io.berth.api.BerthException;
import io.berth.api.Ids;
import io.berth.api.Limits;
import io.berth.api.TaskIndices;
import io.berth.api.Text;
import io.berth.api.bus.JobIds;
import io.berth.api.bus.ReadLog;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.JobRecord;
import io.berth.api.records.StoredJob;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.Attempt;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.Explanation.Verdict;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Adds to stored jobs what is not stored: why they wait, and what running ones have printed. */
public final class JobPresenter {
    private static final Duration OUTPUT_PATIENCE = Duration.ofSeconds(10);

    private final Bus bus;

    public JobPresenter(Bus bus) {
        this.bus = bus;
    }

    Future<Job> present(JobOrTask subject) {
        return rows(List.of(subject)).map(jobs -> jobs.get(0));
    }

    public Future<List<Job>> wholeJobs(List<StoredJob> jobs) {
        return rows(jobs.stream().map(JobOrTask::whole).toList());
    }

    Future<List<Job>> rows(List<JobOrTask> subjects) {
        List<Job.Builder> views = subjects.stream().map(JobViews::of).toList();
        return addWaitReasons(subjects, views)
                .map(done -> views.stream().map(Job.Builder::build).toList());
    }

    Future<Job> withOutput(JobOrTask subject) {
        Job.Builder view = JobViews.of(subject);
        List<Future<?>> additions = new ArrayList<>(List.of(addWaitReasons(List.of(subject), List.of(view))));
        int position = 0;
        for (TaskRecord task : subject.stored().getTasksList()) {
            for (AttemptRecord attempt : task.getAttemptsList()) {
                additions.add(addOutput(
                        view.getAttemptsBuilder(position++), subject.job().getOwner(), task, attempt));
            }
        }
        return Future.all(additions).map(done -> view.build());
    }

    Future<Explanation> explain(JobOrTask subject) {
        if (!hasWaitingTask(JobViews.of(subject))) {
            return present(subject).map(JobPresenter::withNoWaitingTask);
        }
        return bus.request(Addresses.EXPLAIN, subject.ref())
                .map(explanation -> explanation.getVerdict() == Verdict.VERDICT_UNSPECIFIED
                        ? notWaiting("about to start")
                        : forTask(subject, explanation));
    }

    private static boolean hasWaitingTask(Job.Builder job) {
        return job.getState() == JobState.QUEUED || job.getTasks().getQueued() > 0;
    }

    private static Explanation withNoWaitingTask(Job job) {
        String state = switch (job.getState()) {
            case RUNNING -> "it is running" + (job.getNode().isEmpty() ? "" : " on " + job.getNode());
            case COMPLETED -> "it has completed";
            case FAILED -> "it has failed";
            default -> "it was cancelled";
        };
        return notWaiting(state + (job.getReason().isEmpty() ? "" : ": " + job.getReason()));
    }

    /** The scheduler speaks of an array's next task, which may be far ahead of the one that was asked about. */
    private static Explanation forTask(JobOrTask subject, Explanation ofNextTask) {
        JobRecord job = subject.job();
        int ahead = subject.index().isEmpty() || job.getSpec().getGang()
                ? 0
                : TaskIndices.positionOf(job.getSpec(), subject.index().getAsInt())
                                .orElseThrow()
                        - job.getNextTask();
        if (ahead <= 0) {
            return ofNextTask;
        }
        return ofNextTask.toBuilder()
                .clearEstimatedStart()
                .addDetails("it comes after " + Text.count(ahead, "other task") + " of its array")
                .build();
    }

    private static Explanation notWaiting(String reason) {
        return Explanation.newBuilder()
                .setVerdict(Verdict.NOT_WAITING)
                .setReason(reason)
                .build();
    }

    /** Each view is of the subject at the same position. */
    private Future<?> addWaitReasons(List<JobOrTask> subjects, List<Job.Builder> views) {
        List<Job.Builder> waiting = new ArrayList<>();
        JobIds.Builder ids = JobIds.newBuilder();
        for (int at = 0; at < views.size(); at++) {
            Job.Builder job = views.get(at);
            // A running job may be waiting for a silent node. The scheduler does not say for which of an array's tasks.
            boolean mayBeStalled = job.getState() == JobState.RUNNING
                    && (subjects.get(at).index().isEmpty()
                            || subjects.get(at).job().getSpec().getGang());
            if (hasWaitingTask(job) || mayBeStalled) {
                waiting.add(job);
                ids.addIds(subjects.get(at).job().getId());
            }
        }
        if (waiting.isEmpty()) {
            return Future.succeededFuture();
        }
        return bus.request(Addresses.WAIT_REASONS, ids.build()).transform(answer -> {
            for (int at = 0; at < waiting.size(); at++) {
                Job.Builder job = waiting.get(at);
                if (!hasWaitingTask(job) && (answer.failed() || !answer.result().containsByJob(ids.getIds(at)))) {
                    continue;
                }
                String why = answer.cause() instanceof BerthException problem
                        ? "scheduling is paused: " + problem.sentence()
                        // The scheduler is ahead of the maps by up to one commit.
                        : answer.result().getByJobOrDefault(ids.getIds(at), "about to start");
                // An array may have both a failed task and waiting ones.
                job.setReason(job.getReason().isEmpty() ? why : why + "; " + job.getReason());
            }
            return Future.succeededFuture();
        });
    }

    private Future<?> addOutput(Attempt.Builder view, String owner, TaskRecord task, AttemptRecord attempt) {
        if (attempt.hasExit()) {
            view.setStdoutTail(attempt.getStdoutTail()).setStderrTail(attempt.getStderrTail());
            return Future.succeededFuture();
        }
        ReadLog read = ReadLog.newBuilder()
                .setId(Ids.attempt(task.getJob(), task.getIndex(), attempt.getNumber()))
                .setOwner(owner)
                .setNodeId(attempt.getNodeId())
                .setTailBytes(Limits.KEPT_TAIL_BYTES)
                .build();
        return bus.requestWithin(Addresses.logs(attempt.getNodeId()), read, OUTPUT_PATIENCE)
                .onSuccess(log -> view.setStdoutTail(log.getStdout().getData())
                        .setStderrTail(log.getStderr().getData()))
                // The status of a job on a silent node is still worth having.
                .otherwiseEmpty();
    }
}
