package io.berth.service.tasch;

import io.berth.api.ErrorCode;
import io.berth.api.tasch.CancelJobRequest;
import io.berth.api.tasch.CancelJobResponse;
import io.berth.api.tasch.ReportResultRequest;
import io.berth.api.tasch.ReportResultResponse;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.SettleTaskRequest;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Function;

/**
 * The two ways to end a job. Tasch's clients expect the new state at once, while Berth's jobs stay RUNNING until their
 * processes are gone, so each gives the job a moment before it answers.
 */
final class Stopping {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(3);
    private static final ReportResultResponse ACKNOWLEDGED =
            ReportResultResponse.newBuilder().setAcknowledged(true).build();

    private Stopping() {}

    static Future<CancelJobResponse> cancel(BerthCalls calls, CancelJobRequest request) {
        Function<String, Future<CancelJobResponse>> cancel = id -> calls.cancel(id)
                .compose(outcome -> outcome.alreadyEnded()
                        ? Future.succeededFuture(already(request, outcome.job()))
                        : letStop(calls, outcome.job()).map(job -> afterCancelling(request, job)));
        return TaschIds.withJob(request.getJobId(), cancel, answer(request, TaschIds.NOT_FOUND, "Job not found"));
    }

    static Future<ReportResultResponse> report(BerthCalls calls, ReportResultRequest request) {
        calls.caller().requireAdmin("settle a task");
        return TaschIds.withJob(
                request.getJobId(), id -> settle(calls, id, request).map(ACKNOWLEDGED), ACKNOWLEDGED);
    }

    private static Future<Void> settle(BerthCalls calls, String id, ReportResultRequest report) {
        SettleTaskRequest.Builder request = SettleTaskRequest.newBuilder()
                .setId(id)
                .setSuccess(report.getSuccess())
                .setOutput(report.getOutputBytes())
                .setError(report.getError());
        // Before the report, so that one for a job that starts meanwhile is not taken for a late one.
        return calls.job(id)
                .compose(before -> calls.settle(request)
                        .compose(settled -> letStop(calls, settled).<Void>mapEmpty(), failure -> {
                            boolean late = BerthCalls.isRefusal(failure, ErrorCode.WRONG_STATE)
                                    && before.getState() != JobState.QUEUED;
                            return late ? Future.succeededFuture() : Future.failedFuture(failure);
                        }));
    }

    /** The change is on disk by now, so a failure to see it through is none of the call's. */
    private static Future<Job> letStop(BerthCalls calls, Job job) {
        return calls.awaitEnd(job.getId(), TIME_TO_STOP).otherwise(job);
    }

    /** A job that had been settled ends as that says. */
    private static CancelJobResponse afterCancelling(CancelJobRequest request, Job job) {
        return job.getState() == JobState.COMPLETED || job.getState() == JobState.FAILED
                ? already(request, job)
                : answer(request, JobState.CANCELLED.name(), "Cancelled");
    }

    private static CancelJobResponse already(CancelJobRequest request, Job job) {
        return answer(
                request, job.getState().name(), "Already " + job.getState().name());
    }

    private static CancelJobResponse answer(CancelJobRequest request, String status, String message) {
        return CancelJobResponse.newBuilder()
                .setJobId(request.getJobId())
                .setStatus(status)
                .setMessage(message)
                .build();
    }
}
