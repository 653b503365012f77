package io.berth.service;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.bus.FindJob;
import io.berth.api.bus.JobQuery;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.StoredJobs;
import io.berth.api.records.StoredJob;
import io.berth.api.v1.ListJobsRequest;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.store.LiveView;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.TreeMap;

/** Finds jobs in the IMaps first and on the disk second. A job that ends meanwhile moves that way too, so it is not missed. */
final class JobFinder {
    /** How many ended jobs a list shows beside the live ones. */
    private static final int RECENTLY_ENDED = 50;

    private final Vertx vertx;
    private final Bus bus;
    private final LiveView live;

    JobFinder(Vertx vertx, Bus bus, LiveView live) {
        this.vertx = vertx;
        this.bus = bus;
        this.live = live;
    }

    Future<JobOrTask> find(JobRef target) {
        return find(FindJob.newBuilder().setTarget(target).build());
    }

    Future<JobOrTask> findInDetail(JobRef target) {
        return find(FindJob.newBuilder().setTarget(target).setDetail(true).build());
    }

    Future<StoredJobs> page(ListJobsRequest request) {
        int size = request.getPageSize();
        JobQuery query = JobQuery.newBuilder()
                .addAllStatesValue(request.getStatesValueList())
                .setUser(request.getUser())
                .setAfterId(pageStart(request.getPageToken()))
                .setLimit(size > 0 && size < Limits.PAGE_SIZE ? size : Limits.PAGE_SIZE)
                .build();
        if (request.getAll()) {
            return bus.request(Addresses.QUERY_JOBS, query);
        }
        JobQuery recent = query.toBuilder().setLastEnded(RECENTLY_ENDED).build();
        return vertx.executeBlocking(() -> live.jobs(query), false)
                .compose(current -> bus.request(Addresses.QUERY_JOBS, recent)
                        .map(ended -> merge(List.of(current, ended), query.getLimit())));
    }

    /** Where a job is in several pages, the later page wins. */
    static StoredJobs merge(List<StoredJobs> pages, int limit) {
        TreeMap<Long, StoredJob> byId = new TreeMap<>();
        long completeUpTo = Long.MAX_VALUE;
        for (StoredJobs page : pages) {
            page.getJobsList().forEach(job -> byId.put(job.getJob().getId(), job));
            if (page.getMore()) {
                completeUpTo = Math.min(
                        completeUpTo,
                        page.getJobs(page.getJobsCount() - 1).getJob().getId());
            }
        }
        List<StoredJob> jobs =
                byId.headMap(completeUpTo, true).values().stream().limit(limit).toList();
        return StoredJobs.newBuilder()
                .addAllJobs(jobs)
                .setMore(completeUpTo != Long.MAX_VALUE || jobs.size() < byId.size())
                .build();
    }

    private Future<JobOrTask> find(FindJob find) {
        return vertx.executeBlocking(() -> live.job(find), false)
                .compose(found ->
                        found.map(Future::succeededFuture).orElseGet(() -> bus.request(Addresses.FIND_JOB, find)))
                .map(stored -> JobOrTask.of(stored, find.getTarget()));
    }

    private static long pageStart(String token) {
        if (!token.matches("[0-9]{0,18}")) {
            throw new BerthException(
                    ErrorCode.BAD_REQUEST, "page_token must be the next_page_token of an earlier answer.");
        }
        return token.isEmpty() ? 0 : Long.parseLong(token);
    }
}
