package io.berth.service.logs;

import io.berth.api.Ids;
import io.berth.api.TaskIndices;
import io.berth.api.bus.JobRef;
import io.berth.api.records.JobRecord;
import io.berth.api.v1.LogPosition;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.service.calls.Checks;
import io.berth.service.calls.Loop;
import io.berth.service.jobs.JobFinder;
import io.berth.service.jobs.JobOrTask;
import io.vertx.core.Future;

/** The logs of a whole array, task by task in the order of their indices, for one StreamLogs call. */
final class ArrayLogs {
    interface TaskLogs {
        Future<Void> stream(JobOrTask task, StreamLogsRequest request);
    }

    private final JobFinder finder;
    private final TaskLogs taskLogs;
    private final StreamLogsRequest request;
    private JobRecord job;
    private LogPosition position;

    ArrayLogs(JobFinder finder, TaskLogs taskLogs, StreamLogsRequest request, JobRecord job) {
        Checks.require(
                request.getAttempt() == 0,
                "an array's attempts belong to its tasks. Name one, as in "
                        + Ids.task(job.getId(), TaskIndices.indexAt(job.getSpec(), 0)) + ".");
        Checks.require(request.getResume().getTask() >= 0, "resume must be the `next` of a chunk that was received.");
        this.finder = finder;
        this.taskLogs = taskLogs;
        this.request = request;
        this.job = job;
        this.position = request.getResume();
    }

    Future<Void> run() {
        return Loop.whileTrue(this::streamNextTask);
    }

    private Future<Boolean> streamNextTask() {
        if (position.getTask() >= job.getSpec().getTaskCount()) {
            return Future.succeededFuture(false);
        }
        JobRef ref = JobRef.newBuilder()
                .setJob(job.getId())
                .setTask(TaskIndices.indexAt(job.getSpec(), position.getTask()))
                .build();
        return finder.find(ref)
                .compose(task -> {
                    job = task.job();
                    if (!task.hasStarted() && (task.hasEnded() || !request.getFollow())) {
                        return Future.succeededFuture(nextWithRecord());
                    }
                    return taskLogs.stream(
                                    task,
                                    request.toBuilder().setResume(position).build())
                            .map(position.getTask() + 1);
                })
                .map(next -> {
                    // A follower sees every attempt, so that what it prints does not depend on how far behind it is.
                    position = LogPosition.newBuilder()
                            .setTask(next)
                            .setAttempt(request.getFollow() && !request.hasTailLines() ? 1 : 0)
                            .build();
                    return true;
                });
    }

    /** Past the tasks that never started, of which there may be millions. */
    private int nextWithRecord() {
        if (position.getTask() + 1 < job.getNextTask()) {
            return position.getTask() + 1;
        }
        return job.getSkippedTasksList().stream()
                .mapToInt(index -> TaskIndices.positionOf(job.getSpec(), index).orElseThrow())
                .filter(skipped -> skipped > position.getTask())
                .min()
                .orElse(job.getSpec().getTaskCount());
    }
}
