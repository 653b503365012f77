package io.berth.scheduling;

import static io.berth.api.Text.count;
import static java.util.stream.Collectors.joining;

import io.berth.api.Exits;
import io.berth.api.Ids;
import io.berth.api.Text;
import io.berth.api.records.AttemptRecord;
import io.berth.api.records.JobRecord;
import io.berth.api.records.TaskRecord;
import io.berth.api.v1.Explanation.Verdict;
import io.berth.scheduling.explain.Misfit;
import io.berth.scheduling.explain.Obstacle;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.queue.Line;
import java.util.List;
import java.util.Optional;

/** What keeps a job out of the queue. */
record JobObstacles(ClusterState state) {
    private static final int NAMED_PARENTS = 5;

    Optional<Obstacle> of(Job job) {
        JobRecord record = job.record();
        if (record.getHeld()) {
            return Optional.of(new Obstacle(Verdict.HELD, "held until `berth jobs release`"));
        }
        if (record.getAwaitedCount() > 0) {
            return Optional.of(new Obstacle(Verdict.DEPENDENCY, parents(record.getAwaitedList())));
        }
        if (state.restoration().holdsBack(record)) {
            return Optional.of(new Obstacle(Verdict.DELAYED, state.restoration().reasonToWait()));
        }
        if (job.delayEnd() > state.now()) {
            return Optional.of(new Obstacle(Verdict.DELAYED, "delayed until " + Text.time(job.delayEnd())));
        }
        if (job.isAtItsLimit()) {
            return Optional.of(new Obstacle(
                    Verdict.CAPPED,
                    "waiting for its own tasks: " + job.runningCount() + " running, which is the array's limit"));
        }
        if (job.eligibleTime() > state.now()) {
            return Optional.of(new Obstacle(Verdict.DELAYED, backoff(job, job.nextTask(state.now()))));
        }
        return turnedAway(job);
    }

    private Optional<Obstacle> turnedAway(Job job) {
        List<String> reasons = job.exclusions().reasons();
        if (reasons.isEmpty()) {
            return Optional.empty();
        }
        Line line = new Line(job.newTicket());
        if (Misfit.capable(line, state.nodes().all()).count() >= job.tasksAtOnce()
                || !new Reach(state).awaitedPools(line).isEmpty()) {
            return Optional.empty();
        }
        String others =
                reasons.size() > 1 ? "; " + count(reasons.size() - 1, "other node") + " turned it away too" : "";
        return Optional.of(
                new Obstacle(Verdict.NEVER_FITS, "waiting for a node that suits it: it " + reasons.get(0) + others));
    }

    private static String parents(List<Long> awaited) {
        String named =
                awaited.stream().limit(NAMED_PARENTS).map(String::valueOf).collect(joining(", "));
        String more = awaited.size() > NAMED_PARENTS ? " and " + count(awaited.size() - NAMED_PARENTS, "other") : "";
        return "waiting for " + (awaited.size() == 1 ? "job " : "jobs ") + named + more + " to end";
    }

    private static String backoff(Job job, TaskRecord next) {
        TaskRecord task = job.spec().getGang()
                ? GangRanks.culprit(job.record(), job.requeuedTasks()).orElse(next)
                : next;
        AttemptRecord last = TaskRecords.lastAttempt(task);
        String which = job.spec().hasArray()
                ? " of task " + Ids.task(job.id(), task.getIndex())
                : job.spec().getGang() ? " of rank " + task.getIndex() : "";
        return "retry " + task.getRetriesUsed() + " of " + job.record().getMaxRetries() + " is due at "
                + Text.time(task.getRetryTime()) + "; attempt " + last.getNumber() + which + " "
                + Exits.describe(last.getExit(), last.getNode());
    }
}
