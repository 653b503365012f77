package io.berth.service;

import io.berth.api.Ids;
import io.berth.api.Limits;
import io.berth.api.UserToken;
import io.berth.api.bus.RemoveSchedule;
import io.berth.api.v1.CancelJobRequest;
import io.berth.api.v1.ClaimHereRequest;
import io.berth.api.v1.CreateTokenRequest;
import io.berth.api.v1.DrainNodeRequest;
import io.berth.api.v1.ExplainJobRequest;
import io.berth.api.v1.Explanation;
import io.berth.api.v1.FinishHereRequest;
import io.berth.api.v1.GetCallerRequest;
import io.berth.api.v1.GetCallerResponse;
import io.berth.api.v1.GetJobRequest;
import io.berth.api.v1.Job;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListJobsResponse;
import io.berth.api.v1.ListNodesRequest;
import io.berth.api.v1.ListSchedulesRequest;
import io.berth.api.v1.ListTokensRequest;
import io.berth.api.v1.ListUsageRequest;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.RemoveScheduleRequest;
import io.berth.api.v1.RemoveScheduleResponse;
import io.berth.api.v1.ResumeNodeRequest;
import io.berth.api.v1.RetryJobRequest;
import io.berth.api.v1.RevokeTokenRequest;
import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.UpdateJobRequest;
import io.berth.api.v1.WaitJobRequest;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.store.LiveView;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** The API's methods and who may call them. An instance belongs to the verticle that opened it. */
public final class BerthService {

    private final Bus bus;
    private final NodeMethods nodes;
    private final TokenMethods tokens;
    private final String nodeId;
    private final JobFinder finder;
    private final JobWatch watch;
    private final JobPresenter presenter;

    private BerthService(
            Vertx vertx, Bus bus, LiveView live, NodeControl node, String nodeId, X509Certificate authority) {

        this.bus = bus;
        this.nodes = new NodeMethods(vertx, bus, live, node);
        this.nodeId = nodeId;
        this.tokens = new TokenMethods(TokenStore.over(bus), UserToken.fingerprint(authority), Clock.systemUTC());
        this.finder = new JobFinder(vertx, bus, live);
        this.watch = new JobWatch(vertx, finder);
        this.presenter = new JobPresenter(bus);
    }

    public static Future<BerthService> open(
            Vertx vertx, Bus bus, LiveView live, NodeControl node, String nodeId, X509Certificate authority) {
        BerthService service = new BerthService(vertx, bus, live, node, nodeId, authority);
        return bus.listen(Addresses.JOBS_CHANGED, service.watch::onChanged).map(service);
    }

    public List<Method<?, ?>> methods() {
        JobChanges changes = new JobChanges(bus, finder, presenter);
        HereMethods here = new HereMethods(bus, id -> finder.find(Ids.job(id)).map(JobOrTask::stored));
        return List.of(
                Method.unary("Submit", SubmitRequest.getDefaultInstance(), this::submit),
                Method.unary("GetJob", GetJobRequest.getDefaultInstance(), this::getJob),
                Method.unary("ListJobs", ListJobsRequest.getDefaultInstance(), (caller, request) -> listJobs(request)),
                Method.unary("CancelJob", CancelJobRequest.getDefaultInstance(), changes::cancel),
                Method.unary("UpdateJob", UpdateJobRequest.getDefaultInstance(), changes::update),
                Method.unary("RetryJob", RetryJobRequest.getDefaultInstance(), changes::retry),
                Method.unary(
                        "ExplainJob", ExplainJobRequest.getDefaultInstance(), (caller, request) -> explainJob(request)),
                Method.unary("ClaimHere", ClaimHereRequest.getDefaultInstance(), here::claim),
                Method.unary("FinishHere", FinishHereRequest.getDefaultInstance(), here::finish),
                Method.unary(
                        "ListUsage",
                        ListUsageRequest.getDefaultInstance(),
                        (caller, request) -> bus.request(Addresses.USAGE, Addresses.NOTHING)),
                Method.unary(
                        "ListSchedules",
                        ListSchedulesRequest.getDefaultInstance(),
                        (caller, request) -> bus.request(Addresses.SCHEDULES, Addresses.NOTHING)),
                Method.unary("RemoveSchedule", RemoveScheduleRequest.getDefaultInstance(), this::removeSchedule),
                Method.unary("WaitJob", WaitJobRequest.getDefaultInstance(), (caller, request) -> waitJob(request)),
                new Method<StreamLogsRequest, LogChunk>(
                        "StreamLogs", StreamLogsRequest.getDefaultInstance(), this::streamLogs),
                Method.unary("ListNodes", ListNodesRequest.getDefaultInstance(), (caller, request) -> nodes.list()),
                Method.unary("DrainNode", DrainNodeRequest.getDefaultInstance(), nodes::drain),
                Method.unary("ResumeNode", ResumeNodeRequest.getDefaultInstance(), nodes::resume),
                Method.unary("StopNode", StopNodeRequest.getDefaultInstance(), nodes::stop),
                Method.unary("GetCaller", GetCallerRequest.getDefaultInstance(), (caller, request) -> describe(caller)),
                Method.unary("CreateToken", CreateTokenRequest.getDefaultInstance(), tokens::create),
                Method.unary(
                        "ListTokens", ListTokensRequest.getDefaultInstance(), (caller, request) -> tokens.list(caller)),
                Method.unary("RevokeToken", RevokeTokenRequest.getDefaultInstance(), tokens::revoke));
    }

    private static Future<GetCallerResponse> describe(Caller caller) {
        return Future.succeededFuture(GetCallerResponse.newBuilder()
                .setUser(caller.account())
                .setAdmin(caller.admin())
                .build());
    }

    private Future<SubmitResponse> submit(Caller caller, SubmitRequest request) {
        return bus.request(Addresses.SUBMIT, Submissions.check(caller, request, nodeId));
    }

    private Future<Job> getJob(Caller caller, GetJobRequest request) {
        return finder.findInDetail(Ids.parse(request.getId()))
                .compose(subject ->
                        caller.controls(subject.job()) ? presenter.withOutput(subject) : presenter.present(subject));
    }

    private Future<Explanation> explainJob(ExplainJobRequest request) {
        return finder.find(Ids.parse(request.getId())).compose(presenter::explain);
    }

    private Future<ListJobsResponse> listJobs(ListJobsRequest request) {
        return finder.page(request)
                .compose(page -> presenter
                        .rows(page.getJobsList().stream().map(JobOrTask::whole).toList())
                        .map(jobs -> {
                            ListJobsResponse.Builder response =
                                    ListJobsResponse.newBuilder().addAllJobs(jobs);
                            if (page.getMore()) {
                                response.setNextPageToken(
                                        jobs.get(jobs.size() - 1).getId());
                            }
                            return response.build();
                        }));
    }

    private Future<Job> waitJob(WaitJobRequest request) {
        double asked = request.getTimeoutSeconds();
        double seconds = asked > 0 && asked < Limits.WAIT_SECONDS ? asked : Limits.WAIT_SECONDS;
        Predicate<JobOrTask> done =
                subject -> subject.hasEnded() || (request.getUntilStarted() && subject.hasStarted());
        return watch.await(Ids.parse(request.getId()), done, Duration.ofMillis((long) (seconds * 1000)))
                .compose(presenter::present);
    }

    private Future<Void> streamLogs(Caller caller, StreamLogsRequest request, Sink<LogChunk> chunks) {
        ArrayLogs.TaskLogs taskLogs = (task, part) -> new LogStreamer(bus, watch, part, task, chunks).run();
        return finder.find(Ids.parse(request.getId())).compose(subject -> {
            caller.requireControlOf(subject.job(), "read its logs");
            if (subject.isWholeGang()) {
                GangLogs.RankLogs rankLogs = (rank, part, sink) -> new LogStreamer(bus, watch, part, rank, sink).run();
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

    private Future<RemoveScheduleResponse> removeSchedule(Caller caller, RemoveScheduleRequest request) {
        RemoveSchedule command = RemoveSchedule.newBuilder()
                .setName(request.getName())
                .setBy(caller.account())
                .setByAdmin(caller.admin())
                .build();
        return bus.request(Addresses.REMOVE_SCHEDULE, command).map(RemoveScheduleResponse.getDefaultInstance());
    }
}
