package io.berth.service;

import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import io.berth.api.Ids;
import io.berth.api.UserToken;
import io.berth.api.bus.JobIds;
import io.berth.api.bus.RemoveSchedule;
import io.berth.api.bus.SignInWish;
import io.berth.api.v1.CancelJobRequest;
import io.berth.api.v1.ClaimHereRequest;
import io.berth.api.v1.CreateSignInCodeRequest;
import io.berth.api.v1.CreateTokenRequest;
import io.berth.api.v1.DrainNodeRequest;
import io.berth.api.v1.ExplainJobRequest;
import io.berth.api.v1.FinishHereRequest;
import io.berth.api.v1.GetActivityRequest;
import io.berth.api.v1.GetCallerRequest;
import io.berth.api.v1.GetCallerResponse;
import io.berth.api.v1.GetJobRequest;
import io.berth.api.v1.GetSubmissionRequest;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListJobsResponse;
import io.berth.api.v1.ListNodesRequest;
import io.berth.api.v1.ListPoolsRequest;
import io.berth.api.v1.ListQueueRequest;
import io.berth.api.v1.ListSchedulesRequest;
import io.berth.api.v1.ListTasksRequest;
import io.berth.api.v1.ListTokensRequest;
import io.berth.api.v1.ListUsageRequest;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.MatchNodesRequest;
import io.berth.api.v1.PingNodesRequest;
import io.berth.api.v1.RemoveScheduleRequest;
import io.berth.api.v1.RemoveScheduleResponse;
import io.berth.api.v1.RenewCertificateRequest;
import io.berth.api.v1.ResumeNodeRequest;
import io.berth.api.v1.ResumePoolRequest;
import io.berth.api.v1.RetryJobRequest;
import io.berth.api.v1.RevokeNodeRequest;
import io.berth.api.v1.RevokeTokenRequest;
import io.berth.api.v1.SettleTaskRequest;
import io.berth.api.v1.SignInCode;
import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitBatchRequest;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.UpdateJobRequest;
import io.berth.api.v1.WaitJobRequest;
import io.berth.api.v1.WatchEvent;
import io.berth.api.v1.WatchRequest;
import io.berth.batch.script.ScriptJobs;
import io.berth.cluster.bus.Address;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.cluster.bus.Reads;
import io.berth.service.access.TokenMethods;
import io.berth.service.access.TokenStore;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Method;
import io.berth.service.calls.Service;
import io.berth.service.jobs.HereMethods;
import io.berth.service.jobs.JobChanges;
import io.berth.service.jobs.JobFinder;
import io.berth.service.jobs.JobLists;
import io.berth.service.jobs.JobMethods;
import io.berth.service.jobs.JobOrTask;
import io.berth.service.jobs.JobPresenter;
import io.berth.service.jobs.JobWatch;
import io.berth.service.logs.LogMethod;
import io.berth.service.submission.Batches;
import io.berth.service.submission.ScriptRequests;
import io.berth.service.submission.Submissions;
import io.berth.service.watch.ChangeFeed;
import io.berth.service.watch.Watcher;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Clock;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Gives each method of {@code berth.v1.Berth} its body, once for every transport. It belongs to one verticle. */
public final class BerthService {
    private final ServingNode node;
    private final Bus bus;
    private final JobFinder finder;
    private final JobWatch watch;
    private final JobPresenter presenter;
    private final JobMethods jobs;
    private final LogMethod logs;
    private final JobLists lists;
    private final NodeMethods nodes;
    private final ChangeFeed feed;
    private final Pings pings;

    private BerthService(Vertx vertx, ServingNode node) {
        this.node = node;
        this.bus = node.bus();
        this.finder = new JobFinder(vertx, bus, node.live());
        this.watch = new JobWatch(vertx, finder);
        this.presenter = new JobPresenter(bus);
        this.jobs = new JobMethods(bus, finder, watch, presenter);
        this.logs = new LogMethod(vertx, bus, finder, watch);
        this.lists = new JobLists(vertx, bus, node.live(), presenter);
        this.nodes = new NodeMethods(vertx, node);
        this.pings = new Pings(bus, node.name(), Clock.systemUTC());
        this.feed = new ChangeFeed(vertx, new ClusterChanges(bus, presenter, nodes));
    }

    public static Future<Service> open(Vertx vertx, ServingNode node) {
        BerthService berth = new BerthService(vertx, node);
        Service service = new Service(
                SubmitRequest.getDescriptor().getFile().findServiceByName("Berth"),
                Stream.of(berth.jobChanges(), berth.jobReads(), berth.clusterMethods(), berth.accessMethods())
                        .flatMap(List::stream)
                        .toList());
        return node.bus()
                .listen(Addresses.JOBS_CHANGED, berth::onJobsChanged)
                .compose(listening -> berth.pings.serve())
                .map(service);
    }

    private List<Method<?, ?>> jobChanges() {
        JobChanges changes = new JobChanges(bus, finder, presenter);
        HereMethods here = new HereMethods(bus, id -> finder.find(Ids.job(id)).map(JobOrTask::stored));
        return List.of(
                Method.audited("Submit", SubmitRequest.getDefaultInstance(), this::submit, Deeds::submitted),
                Method.audited(
                        "SubmitBatch",
                        SubmitBatchRequest.getDefaultInstance(),
                        (caller, batch) -> Batches.submit(batch, request -> submit(caller, request)),
                        Deeds::submittedBatch),
                Method.audited(
                        "CancelJob",
                        CancelJobRequest.getDefaultInstance(),
                        changes::cancel,
                        (request, answer) -> Deeds.cancelled(answer)),
                Method.audited("UpdateJob", UpdateJobRequest.getDefaultInstance(), changes::update, Deeds::updated),
                Method.audited(
                        "RetryJob",
                        RetryJobRequest.getDefaultInstance(),
                        changes::retry,
                        (request, answer) -> Deeds.retried(answer)),
                Method.audited("SettleTask", SettleTaskRequest.getDefaultInstance(), changes::settle, Deeds::settled),
                Method.unary("ClaimHere", ClaimHereRequest.getDefaultInstance(), here::claim),
                Method.unary("FinishHere", FinishHereRequest.getDefaultInstance(), here::finish));
    }

    private List<Method<?, ?>> jobReads() {
        return List.of(
                Method.unary("GetJob", GetJobRequest.getDefaultInstance(), jobs::get),
                Method.unary("GetSubmission", GetSubmissionRequest.getDefaultInstance(), jobs::submission),
                Method.unary(
                        "ExplainJob",
                        ExplainJobRequest.getDefaultInstance(),
                        (caller, request) -> jobs.explain(request)),
                Method.unary("WaitJob", WaitJobRequest.getDefaultInstance(), (caller, request) -> jobs.await(request)),
                new Method<StreamLogsRequest, LogChunk>(
                        "StreamLogs", StreamLogsRequest.getDefaultInstance(), logs::stream),
                Method.unary(
                        "ListJobs", ListJobsRequest.getDefaultInstance(), (caller, request) -> lists.jobs(request)),
                new Method<ListJobsRequest, ListJobsResponse>(
                        "StreamJobs",
                        ListJobsRequest.getDefaultInstance(),
                        (caller, request, pages) -> lists.streamJobs(request, pages)),
                Method.unary(
                        "ListQueue", ListQueueRequest.getDefaultInstance(), (caller, request) -> lists.queue(request)),
                Method.unary(
                        "ListTasks", ListTasksRequest.getDefaultInstance(), (caller, request) -> lists.tasks(request)),
                new Method<WatchRequest, WatchEvent>(
                        "Watch",
                        WatchRequest.getDefaultInstance(),
                        (caller, request, events) -> new Watcher(feed, request, events).run()));
    }

    private List<Method<?, ?>> clusterMethods() {
        return List.of(
                Method.unary("ListUsage", ListUsageRequest.getDefaultInstance(), asking(Addresses.USAGE)),
                Method.unary("GetActivity", GetActivityRequest.getDefaultInstance(), asking(Reads.ACTIVITY)),
                Method.unary("ListSchedules", ListSchedulesRequest.getDefaultInstance(), asking(Addresses.SCHEDULES)),
                Method.audited(
                        "RemoveSchedule",
                        RemoveScheduleRequest.getDefaultInstance(),
                        this::removeSchedule,
                        (request, answer) -> "removed the schedule " + request.getName()),
                Method.unary("ListNodes", ListNodesRequest.getDefaultInstance(), (caller, request) -> nodes.list()),
                Method.unary(
                        "PingNodes",
                        PingNodesRequest.getDefaultInstance(),
                        (caller, request) -> nodes.list().compose(pings::ping)),
                Method.unary(
                        "MatchNodes",
                        MatchNodesRequest.getDefaultInstance(),
                        (caller, request) -> nodes.match(request)),
                Method.audited(
                        "DrainNode",
                        DrainNodeRequest.getDefaultInstance(),
                        nodes::drain,
                        (request, answer) -> Deeds.drained(request)),
                Method.audited(
                        "ResumeNode",
                        ResumeNodeRequest.getDefaultInstance(),
                        nodes::resume,
                        (request, answer) -> "resumed " + request.getName()),
                Method.audited(
                        "RenewCertificate",
                        RenewCertificateRequest.getDefaultInstance(),
                        nodes::renew,
                        (request, answer) -> "renewed the certificate of " + request.getNode()),
                Method.audited(
                        "RevokeNode",
                        RevokeNodeRequest.getDefaultInstance(),
                        nodes::revoke,
                        (request, answer) -> "revoked the node " + request.getName()),
                Method.unary("ListPools", ListPoolsRequest.getDefaultInstance(), asking(PoolAddresses.LIST)),
                Method.audited(
                        "ResumePool",
                        ResumePoolRequest.getDefaultInstance(),
                        nodes::resumePool,
                        (request, answer) -> "resumed the pool " + request.getName()),
                Method.audited(
                        "StopNode",
                        StopNodeRequest.getDefaultInstance(),
                        nodes::stop,
                        (request, answer) -> "stopped this node" + (request.getKill() ? " and its jobs" : "")));
    }

    private List<Method<?, ?>> accessMethods() {
        TokenMethods tokens = new TokenMethods(
                TokenStore.over(bus), UserToken.fingerprint(node.entrance().authority()), Clock.systemUTC());
        return List.of(
                Method.unary("GetCaller", GetCallerRequest.getDefaultInstance(), (caller, request) -> describe(caller)),
                Method.audited(
                        "CreateToken",
                        CreateTokenRequest.getDefaultInstance(),
                        tokens::create,
                        (request, answer) -> "made " + Deeds.named(answer.getToken())),
                Method.unary(
                        "ListTokens", ListTokensRequest.getDefaultInstance(), (caller, request) -> tokens.list(caller)),
                Method.audited(
                        "RevokeToken",
                        RevokeTokenRequest.getDefaultInstance(),
                        tokens::revoke,
                        (request, token) -> "revoked " + Deeds.named(token)),
                Method.audited(
                        "CreateSignInCode",
                        CreateSignInCodeRequest.getDefaultInstance(),
                        (caller, request) -> signInCode(caller),
                        (request, answer) -> "made a sign-in code"));
    }

    private void onJobsChanged(JobIds changed) {
        watch.onChanged(changed);
        feed.onJobsChanged();
    }

    private <Q, A extends Message> BiFunction<Caller, Q, Future<A>> asking(Address<Empty, A> address) {
        return (caller, request) -> bus.request(address, Addresses.NOTHING);
    }

    private Future<SubmitResponse> submit(Caller caller, SubmitRequest request) {
        ScriptJobs read = ScriptRequests.read(request);
        return bus.request(
                        Addresses.SUBMIT,
                        Submissions.check(caller, read.requests().get(0), node.id()))
                .map(response ->
                        response.toBuilder().addAllWarnings(read.warnings()).build());
    }

    private Future<RemoveScheduleResponse> removeSchedule(Caller caller, RemoveScheduleRequest request) {
        RemoveSchedule command = RemoveSchedule.newBuilder()
                .setName(request.getName())
                .setBy(caller.account())
                .setByAdmin(caller.admin())
                .build();
        return bus.request(Addresses.REMOVE_SCHEDULE, command).map(RemoveScheduleResponse.getDefaultInstance());
    }

    private Future<GetCallerResponse> describe(Caller caller) {
        return Future.succeededFuture(GetCallerResponse.newBuilder()
                .setUser(caller.account())
                .setAdmin(caller.admin())
                .setNode(node.name())
                .build());
    }

    private Future<SignInCode> signInCode(Caller caller) {
        return bus.request(
                Reads.SIGN_IN_CODE,
                SignInWish.newBuilder()
                        .setClaim(caller.claimForSession())
                        .setAddress(caller.address())
                        .build());
    }
}
