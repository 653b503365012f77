package io.berth.scheduling;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Ids;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.SettleTask;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.jobs.TaskRecords;
import java.util.List;

/**
 * Lets an admin decide how running tasks end. A settled task is stopped as a cancelled one is, and so holds its
 * resources until its processes are gone; only then does the settlement take the place of its exit.
 */
final class Settlements {
    private final ClusterState state;
    private final Orders orders;

    Settlements(ClusterState state, Orders orders) {
        this.state = state;
        this.orders = orders;
    }

    void apply(SettleTask command) {
        JobRef target = command.getTarget();
        Job job = state.job(target.getJob());
        if (job == null) {
            throw notRunning(target);
        }
        for (TaskRecord task : tasksOf(job, target)) {
            state.write(
                    job,
                    TaskRecords.withLastAttempt(
                            task, TaskRecords.lastAttempt(task).toBuilder().setSettlement(command.getSettlement())));
            orders.stop(task);
        }
    }

    private static List<TaskRecord> tasksOf(Job job, JobRef target) {
        if (job.spec().hasArray() && !target.hasTask()) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST, "job " + job.id() + " is an array. Name one of its tasks, as JOB.INDEX.");
        }
        List<TaskRecord> tasks = job.runningTasks().stream()
                .filter(task -> !target.hasTask() || task.getIndex() == target.getTask())
                .filter(task -> !job.isStopping(task))
                .toList();
        if (tasks.isEmpty()) {
            throw notRunning(target);
        }
        // Until then, the end of rank 0 would take along ranks that were never launched.
        if (job.spec().getGang() && GangRanks.port(job) == 0) {
            throw new BerthException(
                    ErrorCode.UNAVAILABLE,
                    "the ranks of job " + job.id() + " are still being started. Try again in a moment, or cancel it.");
        }
        return tasks;
    }

    private static BerthException notRunning(JobRef target) {
        String name =
                target.hasTask() ? "task " + Ids.task(target.getJob(), target.getTask()) : "job " + target.getJob();
        return new BerthException(
                ErrorCode.WRONG_STATE, name + " is not running, or is being stopped already, so it cannot be settled.");
    }
}
