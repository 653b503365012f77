package io.berth.cli.output;

import io.berth.api.v1.Job;
import io.berth.api.v1.TaskCounts;

/** A job's tasks, counted. A plain job has one, in the job's own state. */
public final class Tasks {
    private Tasks() {}

    public static boolean isArray(Job job) {
        return !job.getArray().isEmpty();
    }

    /** Whether its attempts belong to several tasks, and so need their tasks named. */
    static boolean hasSeveral(Job job) {
        return isArray(job) || job.getNodes() > 0;
    }

    public static int total(Job job) {
        return counts(job).getTotal();
    }

    public static int ended(Job job) {
        TaskCounts tasks = counts(job);
        return tasks.getCompleted() + tasks.getFailed() + tasks.getCancelled();
    }

    static TaskCounts counts(Job job) {
        if (isArray(job)) {
            return job.getTasks();
        }
        TaskCounts.Builder one = TaskCounts.newBuilder().setTotal(1);
        switch (job.getState()) {
            case RUNNING -> one.setRunning(1);
            case COMPLETED -> one.setCompleted(1);
            case FAILED -> one.setFailed(1);
            case CANCELLED -> one.setCancelled(1);
            default -> one.setQueued(1);
        }
        return one.build();
    }

    /** "37/100 completed, 4 running, 58 queued, 1 failed". */
    static String progress(Job job) {
        TaskCounts tasks = counts(job);
        return tasks.getCompleted() + "/" + tasks.getTotal() + " completed"
                + ifAny(tasks.getRunning(), "running")
                + ifAny(tasks.getQueued(), "queued")
                + ifAny(tasks.getFailed(), "failed")
                + ifAny(tasks.getCancelled(), "cancelled");
    }

    private static String ifAny(int count, String state) {
        return count == 0 ? "" : ", " + count + " " + state;
    }
}
