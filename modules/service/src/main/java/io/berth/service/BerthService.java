package io.berth.service;

import io.berth.api.Ids;
import io.berth.api.JobStates;
import io.berth.api.Limits;
import io.berth.api.bus.CancelJob;
import io.berth.api.bus.JobRef;
import io.berth.api.records.StoredJob;
import io.berth.api.v1.CancelJobRequest;
import io.berth.api.v1.CancelJobResponse;
import io.berth.api.v1.GetJobRequest;
import io.berth.api.v1.Job;
import io.berth.api.v1.JobState;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListJobsResponse;
import io.berth.api.v1.ListNodesRequest;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.LogChunk;
import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StopNodeResponse;
import io.berth.api.v1.StreamLogsRequest;
import io.berth.api.v1.SubmitRequest;
import io.berth.api.v1.SubmitResponse;
import io.berth.api.v1.WaitJobRequest;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.store.LiveView;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** The API's methods and who may call them. An instance belongs to the verticle that opened it. */
public final class BerthService {
    private final Vertx vertx;
    private final Bus bus;
    private final LiveView live;
    private final NodeControl node;
    private final JobFinder finder;
    private final JobWatch watch;
    private final JobPresenter presenter;

    private BerthService(Vertx vertx, Bus bus, LiveView live, NodeControl node) {
        this.vertx = vertx;
        this.bus = bus;
        this.live = live;
        this.node = node;
        this.finder = new JobFinder(vertx, bus, live);
        this.watch = new JobWatch(vertx, finder);
        this.presenter = new JobPresenter(bus);
    }

    public static Future<BerthService> open(Vertx vertx, Bus bus, LiveView live, NodeControl node) {
        BerthService service = new BerthService(vertx, bus, live, node);
        return bus.listen(Addresses.JOBS_CHANGED, service.watch::onChanged).map(service);
    }

    public List<Method<?, ?>> methods() {
        return List.of(
                Method.unary("Submit", SubmitRequest.getDefaultInstance(), this::submit),
                Method.unary("GetJob", GetJobRequest.getDefaultInstance(), this::getJob),
                Method.unary("ListJobs", ListJobsRequest.getDefaultInstance(), (caller, request) -> listJobs(request)),
                Method.unary("CancelJob", CancelJobRequest.getDefaultInstance(), this::cancelJob),
                Method.unary("WaitJob", WaitJobRequest.getDefaultInstance(), (caller, request) -> waitJob(request)),
                new Method<StreamLogsRequest, LogChunk>(
                        "StreamLogs", StreamLogsRequest.getDefaultInstance(), this::streamLogs),
                Method.unary("ListNodes", ListNodesRequest.getDefaultInstance(), (caller, request) -> listNodes()),
                Method.unary("StopNode", StopNodeRequest.getDefaultInstance(), this::stopNode));
    }

    private Future<SubmitResponse> submit(Caller caller, SubmitRequest request) {
        return bus.request(Addresses.SUBMIT, Submissions.check(caller, request));
    }

    private Future<Job> getJob(Caller caller, GetJobRequest request) {
        return finder.job(Ids.parseJob(request.getId()))
                .compose(job -> caller.controls(job.getJob()) ? presenter.withOutput(job) : presenter.present(job));
    }

    private Future<ListJobsResponse> listJobs(ListJobsRequest request) {
        return finder.page(request)
                .compose(page -> presenter.rows(page.getJobsList()).map(jobs -> {
                    ListJobsResponse.Builder response =
                            ListJobsResponse.newBuilder().addAllJobs(jobs);
                    if (page.getMore()) {
                        response.setNextPageToken(jobs.get(jobs.size() - 1).getId());
                    }
                    return response.build();
                }));
    }

    private Future<CancelJobResponse> cancelJob(Caller caller, CancelJobRequest request) {
        long id = Ids.parseJob(request.getId());
        CancelJob command = CancelJob.newBuilder()
                .setTarget(JobRef.newBuilder().setJob(id))
                .setBy(caller.account())
                .build();
        return finder.job(id)
                .compose(job -> {
                    caller.requireControlOf(job.getJob(), "cancel it");
                    return bus.request(Addresses.CANCEL, command);
                })
                .compose(cancelled -> finder.job(id)
                        .compose(presenter::present)
                        .map(job -> CancelJobResponse.newBuilder()
                                .setJob(job)
                                .setAlreadyEnded(!cancelled.getWasLive())
                                .build()));
    }

    private Future<Job> waitJob(WaitJobRequest request) {
        double asked = request.getTimeoutSeconds();
        double seconds = asked > 0 && asked < Limits.WAIT_SECONDS ? asked : Limits.WAIT_SECONDS;
        Predicate<StoredJob> done = request.getUntilStarted()
                ? job -> job.getJob().getState() != JobState.QUEUED
                : job -> JobStates.hasEnded(job.getJob().getState());
        return watch.await(Ids.parseJob(request.getId()), done, Duration.ofMillis((long) (seconds * 1000)))
                .compose(presenter::present);
    }

    private Future<Void> streamLogs(Caller caller, StreamLogsRequest request, Sink<LogChunk> chunks) {
        return finder.job(Ids.parseJob(request.getId())).compose(job -> {
            caller.requireControlOf(job.getJob(), "read its logs");
            return new LogStreamer(bus, watch, request, job, chunks).run();
        });
    }

    private Future<ListNodesResponse> listNodes() {
        return vertx.executeBlocking(
                () -> ListNodesResponse.newBuilder().addAllNodes(live.nodes()).build(), false);
    }

    private Future<StopNodeResponse> stopNode(Caller caller, StopNodeRequest request) {
        caller.requireAdmin("stop a node");
        return node.beginStop(request);
    }
}
