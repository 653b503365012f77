package io.berth.service.logs;

import io.berth.api.Ids;
import io.berth.api.Scripts;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.cluster.bus.Bus;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Sink;
import io.berth.service.jobs.JobFinder;
import io.berth.service.jobs.JobWaiter;
import io.vertx.core.Future;
import io.vertx.core.Vertx;

/** StreamLogs, for a job's owner or an admin: it chooses the reader that suits a task, an array or a gang. */
public final class LogMethod {
    private final Vertx vertx;
    private final Bus bus;
    private final JobFinder finder;
    private final JobWaiter watch;
    private final LogPieces pieces = new LogPieces();

    public LogMethod(Vertx vertx, Bus bus, JobFinder finder, JobWaiter watch) {
        this.vertx = vertx;
        this.bus = bus;
        this.finder = finder;
        this.watch = watch;
    }

    public Future<Void> stream(Caller caller, StreamLogsRequest request, Sink<LogChunk> chunks) {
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
