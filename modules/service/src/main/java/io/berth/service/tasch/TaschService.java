package io.berth.service.tasch;

import com.google.protobuf.Message;
import io.berth.api.tasch.CancelJobRequest;
import io.berth.api.tasch.GetJobStatusRequest;
import io.berth.api.tasch.ListJobsRequest;
import io.berth.api.tasch.LogMessage;
import io.berth.api.tasch.LogStreamRequest;
import io.berth.api.tasch.ReportResultRequest;
import io.berth.api.tasch.SubmitDistributedJobRequest;
import io.berth.api.tasch.SubmitJobRequest;
import io.berth.api.tasch.WorkerStatusRequest;
import io.berth.service.calls.Method;
import io.berth.service.calls.Service;
import io.vertx.core.Future;
import java.time.Clock;
import java.util.List;
import java.util.function.BiFunction;

/** Tasch's {@code v1.SchedulerService}. Each method only translates, so every check and log line is Berth's own. */
public final class TaschService {
    private final Service berth;

    private TaschService(Service berth) {
        this.berth = berth;
    }

    public static Service over(Service berth, Clock clock) {
        TaschService tasch = new TaschService(berth);
        return new Service(
                SubmitJobRequest.getDescriptor().getFile().findServiceByName("SchedulerService"),
                List.of(
                        tasch.unary("SubmitJob", SubmitJobRequest.getDefaultInstance(), Submitting::job),
                        tasch.unary(
                                "SubmitDistributedJob",
                                SubmitDistributedJobRequest.getDefaultInstance(),
                                Submitting::gang),
                        tasch.unary("CancelJob", CancelJobRequest.getDefaultInstance(), Stopping::cancel),
                        tasch.unary("ReportResult", ReportResultRequest.getDefaultInstance(), Stopping::report),
                        tasch.unary("GetJobStatus", GetJobStatusRequest.getDefaultInstance(), Statuses::of),
                        tasch.unary("ListJobs", ListJobsRequest.getDefaultInstance(), Listing::of),
                        tasch.unary(
                                "WorkerStatus",
                                WorkerStatusRequest.getDefaultInstance(),
                                (calls, request) -> calls.nodes().map(Ads::ofWorkers)),
                        new Method<LogStreamRequest, LogMessage>(
                                "StreamLogs",
                                LogStreamRequest.getDefaultInstance(),
                                (caller, request, messages) -> new LogRelay(
                                                new BerthCalls(berth, caller), request.getJobId(), messages, clock)
                                        .run())));
    }

    private <Q extends Message, A extends Message> Method<Q, A> unary(
            String name, Q prototype, BiFunction<BerthCalls, Q, Future<A>> body) {
        return Method.unary(name, prototype, (caller, request) -> body.apply(new BerthCalls(berth, caller), request));
    }
}
