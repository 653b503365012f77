package io.berth.service;

import io.berth.api.Ids;
import io.berth.api.Limits;
import io.berth.api.Scripts;
import io.berth.api.v1.ExplainJobRequest;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.GetJobRequest;
import io.berth.api.v1.GetSubmissionRequest;
import io.berth.api.v1.Job;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.WaitJobRequest;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Reads;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Predicate;

/** The methods that read one job. Its output and submission are for its owner or an admin. */
final class JobMethods {
    private final Vertx vertx;
    private final Bus bus;
    private final JobFinder finder;
    private final JobWatch watch;
    private final JobPresenter presenter;
    private final LogPieces pieces = new LogPieces();

    JobMethods(Vertx vertx, Bus bus, JobFinder finder, JobWatch watch, JobPresenter presenter) {
        this.vertx = vertx;
        this.bus = bus;
        this.finder = finder;
        this.watch = watch;
        this.presenter = presenter;
    }

    Future<Job> get(Caller caller, GetJobRequest request) {
        return finder.findInDetail(Ids.parse(request.getId()))
                .compose(subject ->
                        caller.controls(subject.job()) ? presenter.withOutput(subject) : presenter.present(subject));
    }

    Future<SubmitRequest> submission(Caller caller, GetSubmissionRequest request) {
        return finder.find(Ids.parse(request.getId())).compose(subject -> {
            // First, since a draft can hold a list of many megabytes.
            caller.requireControlOf(subject.job(), "read its submission");
            return bus.request(Reads.DRAFT, subject.ref()).map(draft -> Resubmissions.of(caller, draft));
        });
    }

    Future<Explanation> explain(ExplainJobRequest request) {
        return finder.find(Ids.parse(request.getId())).compose(presenter::explain);
    }

    Future<Job> await(WaitJobRequest request) {
        double asked = request.getTimeoutSeconds();
        double seconds = asked > 0 && asked < Limits.WAIT_SECONDS ? asked : Limits.WAIT_SECONDS;
        Predicate<JobOrTask> done =
                subject -> subject.hasEnded() || (request.getUntilStarted() && subject.hasStarted());
        return watch.await(Ids.parse(request.getId()), done, Duration.ofMillis((long) (seconds * 1000)))
                .compose(presenter::present);
    }

    Future<Void> streamLogs(Caller caller, StreamLogsRequest request, Sink<LogChunk> chunks) {
        LogPace pace = LogPace.of(request, vertx);
        ArrayLogs.TaskLogs taskLogs =
                (task, part) -> new LogStreamer(bus, watch, pace, pieces, part, task, chunks).run();
        return finder.find(Ids.parse(request.getId())).compose(subject -> {
            caller.requireControlOf(subject.job(), "read its logs");
            if (subject.isWholeGang() && Scripts.runsOnce(subject.job().getSpec())) {
                // Whatever runs on its other nodes writes through the script.
                return taskLogs.stream(subject.rank(0), request);
            }
            if (subject.isWholeGang()) {
                GangLogs.RankLogs rankLogs =
                        (rank, part, sink) -> new LogStreamer(bus, watch, pace, pieces, part, rank, sink).run();
                return new GangLogs(watch, rankLogs, request, subject, chunks).run();
            }
            // With no task to go through, an array gets the notice that any job does.
            boolean hasTasks =
                    subject.hasStarted() || request.getFollow() || subject.job().getNextTask() > 0;
            return subject.isWholeArray() && hasTasks
                    ? new ArrayLogs(finder, taskLogs, request, subject.job()).run()
                    : taskLogs.stream(subject, request);
        });
    }
}
