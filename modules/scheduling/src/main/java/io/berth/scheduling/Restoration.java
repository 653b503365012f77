package io.berth.scheduling;

import io.berth.api.records.AttemptRecord;
import io.berth.api.records.JobRecord;
import io.berth.api.records.TaskRecord;
import io.berth.scheduling.jobs.TaskRecords;
import io.berth.scheduling.placement.Node;
import io.berth.scheduling.placement.Nodes;
import java.util.ArrayList;
import java.util.List;

/**
 * What the core knows of the last restore from a backup. The workers may have gone on after the backup, so its records
 * are only the start of what happened. The epoch tells the time of the restore, to every later leader too.
 */
public final class Restoration {
    private static final long EPOCHS_PER_SECOND = 1_000_000;
    /** Far more than a task's retries can have used since the backup. */
    private static final int SKIPPED_ATTEMPTS = 1000;

    private final long second;
    private final Nodes nodes;
    private final List<Node> awaited = new ArrayList<>();

    Restoration(long epoch, Nodes nodes) {
        this.second = epoch / EPOCHS_PER_SECOND;
        this.nodes = nodes;
        if (hasHappened()) {
            nodes.all().stream().filter(node -> !node.isPilot()).forEach(awaited::add);
        }
    }

    /** Above every epoch that followed the backup's, and those of any earlier restore of it. */
    public static long epochAt(long time, long epochOfBackup) {
        return (Math.max(time / 1000, epochOfBackup / EPOCHS_PER_SECOND) + 1) * EPOCHS_PER_SECOND;
    }

    boolean hasHappened() {
        return second > 0;
    }

    boolean broughtBack(JobRecord job) {
        return job.getSubmitTime() < second * 1000;
    }

    boolean broughtBack(AttemptRecord attempt) {
        return attempt.getEpoch() / EPOCHS_PER_SECOND < second;
    }

    /** A worker ignores the launch of an attempt that it has had, and would overwrite its logs. */
    int nextAttemptNumber(JobRecord job, TaskRecord task) {
        int last = TaskRecords.lastNumber(task);
        boolean mayBeUsed = broughtBack(job) && (last == 0 || broughtBack(TaskRecords.lastAttempt(task)));
        return (mayBeUsed ? (last / SKIPPED_ATTEMPTS + 1) * SKIPPED_ATTEMPTS : last) + 1;
    }

    /** A worker that has yet to report may be running the job already. */
    boolean holdsBack(JobRecord job) {
        return !awaited.isEmpty() && broughtBack(job);
    }

    String reasonToWait() {
        String first = awaited.get(0).name();
        return "restored from a backup, and waiting for " + first
                + (awaited.size() > 1 ? " and " + (awaited.size() - 1) + " more" : "")
                + " to report what ran since, or for node_timeout; `berth nodes drain " + first
                + "` ends the wait for a node that is gone";
    }

    /** Returns true once, when no more workers are awaited. */
    boolean endsWait() {
        return awaited.removeIf(node ->
                        node.isRegistered() || node.isLost() || node.isDrained() || nodes.find(node.name()) != node)
                && awaited.isEmpty();
    }
}
