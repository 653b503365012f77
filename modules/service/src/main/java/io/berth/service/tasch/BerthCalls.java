package io.berth.service.tasch;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.JobStates;
import io.berth.api.v1.CancelJobRequest;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.GetJobRequest;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListJobsResponse;
import io.berth.api.v1.ListNodesRequest;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.ListTasksRequest;
import io.berth.api.v1.ListTasksResponse;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.Node;
import io.berth.api.v1.SettleTaskRequest;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.WaitJobRequest;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Loop;
import io.berth.service.calls.Service;
import io.berth.service.calls.Sink;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Berth's methods as one caller may use them. Several of its messages have the names of Tasch's, which stay out of here. */
record BerthCalls(Service berth, Caller caller) {
    record Cancellation(Job job, boolean alreadyEnded) {}

    Future<String> submit(SubmitRequest.Builder request) {
        return berth.unary(caller, "Submit", request.build(), SubmitResponse.class)
                .map(SubmitResponse::getId);
    }

    Future<Job> job(String id) {
        return berth.unary(
                caller, "GetJob", GetJobRequest.newBuilder().setId(id).build(), Job.class);
    }

    /** Succeeds when the time is up, too. */
    Future<Job> awaitEnd(String id, Duration patience) {
        WaitJobRequest request = WaitJobRequest.newBuilder()
                .setId(id)
                .setTimeoutSeconds((double) patience.toSeconds())
                .build();
        return berth.unary(caller, "WaitJob", request, Job.class);
    }

    Future<Cancellation> cancel(String id) {
        return berth.unary(
                        caller,
                        "CancelJob",
                        CancelJobRequest.newBuilder().setId(id).build(),
                        CancelJobResponse.class)
                .map(answer -> new Cancellation(answer.getJob(), answer.getAlreadyEnded()));
    }

    Future<Job> settle(SettleTaskRequest.Builder request) {
        return berth.unary(caller, "SettleTask", request.build(), Job.class);
    }

    Future<Void> logs(StreamLogsRequest.Builder request, Sink<LogChunk> chunks) {
        return berth.stream(caller, "StreamLogs", request.build(), LogChunk.class, chunks);
    }

    Future<List<Node>> nodes() {
        return berth.unary(caller, "ListNodes", ListNodesRequest.getDefaultInstance(), ListNodesResponse.class)
                .map(ListNodesResponse::getNodesList);
    }

    /** Those that have ever started, which of a gang is all or none. */
    Future<List<Job>> ranks(String gang) {
        List<Job> ranks = new ArrayList<>();
        ListTasksRequest.Builder request = ListTasksRequest.newBuilder().setId(gang);
        return Loop.whileTrue(() -> berth.unary(caller, "ListTasks", request.build(), ListTasksResponse.class)
                        .map(page -> {
                            ranks.addAll(page.getTasksList());
                            return !request.setPageToken(page.getNextPageToken())
                                    .getPageToken()
                                    .isEmpty();
                        }))
                .map(done -> ranks);
    }

    /** Hands over the jobs in these states, newest first and a page at a time, for as long as the reader answers true. */
    Future<Void> readJobs(List<JobState> states, Function<List<Job>, Future<Boolean>> reader) {
        ListJobsRequest.Builder request = ListJobsRequest.newBuilder()
                .addAllStates(states)
                .setAll(states.stream().anyMatch(JobStates::hasEnded))
                .setNewestFirst(true);
        return Loop.whileTrue(() -> berth.unary(caller, "ListJobs", request.build(), ListJobsResponse.class)
                .compose(page -> {
                    request.setPageToken(page.getNextPageToken());
                    return reader.apply(page.getJobsList())
                            .map(more -> more && !page.getNextPageToken().isEmpty());
                }));
    }

    static boolean isRefusal(Throwable failure, ErrorCode code) {
        return failure instanceof BerthException refusal && refusal.code() == code;
    }
}
