package io.berth.service.jobs;

import io.berth.api.Ids;
import io.berth.api.Limits;
import io.berth.api.v1.ExplainJobRequest;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.GetJobRequest;
import io.berth.api.v1.GetSubmissionRequest;
import io.berth.api.v1.Job;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.WaitJobRequest;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Reads;
import io.berth.service.calls.Caller;
import io.berth.service.submission.Resubmissions;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Predicate;

/** The methods that read one job. Its output and submission are for its owner or an admin. */
public final class JobMethods {
    private final Bus bus;
    private final JobFinder finder;
    private final JobWatch watch;
    private final JobPresenter presenter;

    public JobMethods(Bus bus, JobFinder finder, JobWatch watch, JobPresenter presenter) {
        this.bus = bus;
        this.finder = finder;
        this.watch = watch;
        this.presenter = presenter;
    }

    public Future<Job> get(Caller caller, GetJobRequest request) {
        return finder.findInDetail(Ids.parse(request.getId()))
                .compose(subject ->
                        caller.controls(subject.job()) ? presenter.withOutput(subject) : presenter.present(subject));
    }

    public Future<SubmitRequest> submission(Caller caller, GetSubmissionRequest request) {
        return finder.find(Ids.parse(request.getId())).compose(subject -> {
            // First, since a draft can hold a list of many megabytes.
            caller.requireControlOf(subject.job(), "read its submission");
            return bus.request(Reads.DRAFT, subject.ref()).map(draft -> Resubmissions.of(caller, draft));
        });
    }

    public Future<Explanation> explain(ExplainJobRequest request) {
        return finder.find(Ids.parse(request.getId())).compose(presenter::explain);
    }

    public Future<Job> await(WaitJobRequest request) {
        double asked = request.getTimeoutSeconds();
        double seconds = asked > 0 && asked < Limits.WAIT_SECONDS ? asked : Limits.WAIT_SECONDS;
        Predicate<JobOrTask> done =
                subject -> subject.hasEnded() || (request.getUntilStarted() && subject.hasStarted());
        return watch.await(Ids.parse(request.getId()), done, Duration.ofMillis((long) (seconds * 1000)))
                .compose(presenter::present);
    }
}
