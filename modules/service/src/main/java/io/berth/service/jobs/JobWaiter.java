package io.berth.service.jobs;

import io.berth.api.bus.JobRef;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Predicate;

/** Waits for a job to change. */
public interface JobWaiter {
    /** The job as soon as it meets the condition, or as it is when the time is up. */
    Future<JobOrTask> await(JobRef target, Predicate<JobOrTask> condition, Duration timeout);
}
