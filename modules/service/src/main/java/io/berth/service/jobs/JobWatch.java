package io.berth.service.jobs;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.berth.api.bus.JobIds;
import io.berth.api.bus.JobRef;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Waits for jobs to change, on the journal's word rather than by polling. It belongs to one verticle. */
public final class JobWatch implements JobWaiter {
    private final Vertx vertx;
    private final JobFinder finder;
    private final SetMultimap<Long, Runnable> checksByJob = HashMultimap.create();

    public JobWatch(Vertx vertx, JobFinder finder) {
        this.vertx = vertx;
        this.finder = finder;
    }

    @Override
    public Future<JobOrTask> await(JobRef target, Predicate<JobOrTask> condition, Duration timeout) {
        Promise<JobOrTask> result = Promise.promise();
        Runnable check = () -> check(target, condition, result);
        long timer = vertx.setTimer(Math.max(1, timeout.toMillis()), fired -> check(target, job -> true, result));
        // Before the first look, or a change between the two would be missed.
        checksByJob.put(target.getJob(), check);
        check.run();
        return result.future().andThen(done -> {
            vertx.cancelTimer(timer);
            checksByJob.remove(target.getJob(), check);
        });
    }

    public void onChanged(JobIds changed) {
        if (!checksByJob.isEmpty()) {
            changed.getIdsList().forEach(id -> List.copyOf(checksByJob.get(id)).forEach(Runnable::run));
        }
    }

    private void check(JobRef target, Predicate<JobOrTask> condition, Promise<JobOrTask> result) {
        finder.find(target).onFailure(result::tryFail).onSuccess(job -> {
            if (condition.test(job)) {
                result.tryComplete(job);
            }
        });
    }
}
