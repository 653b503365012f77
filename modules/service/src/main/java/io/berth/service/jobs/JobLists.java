package io.berth.service.jobs;

import io.berth.api.Ids;
import io.berth.api.JobFilter;
import io.berth.api.JobStates;
import io.berth.api.Limits;
import io.berth.api.bus.JobQuery;
import io.berth.api.bus.JobRef;
import io.berth.api.bus.QueuePage;
import io.berth.api.bus.QueueQuery;
import io.berth.api.bus.StoredJobs;
import io.berth.api.bus.TaskQuery;
import io.berth.api.records.StoredJob;
import io.berth.api.v1.JobState;
import io.berth.api.v1.ListJobsRequest;
import io.berth.api.v1.ListJobsResponse;
import io.berth.api.v1.ListQueueRequest;
import io.berth.api.v1.ListQueueResponse;
import io.berth.api.v1.ListTasksRequest;
import io.berth.api.v1.ListTasksResponse;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Reads;
import io.berth.service.calls.Checks;
import io.berth.service.calls.Loop;
import io.berth.service.calls.Sink;
import io.berth.store.IdsAhead;
import io.berth.store.LiveView;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The methods that list jobs and tasks, a page at a time. Anyone may call them. */
public final class JobLists {
    /** How many ended jobs a list shows beside the live ones. */
    private static final int RECENTLY_ENDED = 50;

    private final Vertx vertx;
    private final Bus bus;
    private final LiveView live;
    private final JobPresenter presenter;

    public JobLists(Vertx vertx, Bus bus, LiveView live, JobPresenter presenter) {
        this.vertx = vertx;
        this.bus = bus;
        this.live = live;
        this.presenter = presenter;
    }

    public Future<ListJobsResponse> jobs(ListJobsRequest request) {
        return page(request, new IdsAhead());
    }

    /** Reads each page once the client has taken the last. */
    public Future<Void> streamJobs(ListJobsRequest request, Sink<ListJobsResponse> pages) {
        IdsAhead ahead = new IdsAhead();
        ListJobsRequest.Builder next = request.toBuilder();
        return Loop.whileTrue(() -> page(next.build(), ahead).compose(page -> {
            next.setPageToken(page.getNextPageToken());
            return pages.write(page).map(!page.getNextPageToken().isEmpty());
        }));
    }

    private Future<ListJobsResponse> page(ListJobsRequest request, IdsAhead ahead) {
        JobQuery query = filter(
                        request.getStatesValueList(), request.getUser(), request.getSearch(), request.getPageSize())
                .setAfterId(pageStart(request.getPageToken()))
                .setNewestFirst(request.getNewestFirst())
                .build();
        Future<StoredJobs> found = request.getIdsCount() > 0
                ? named(query, request.getIdsList())
                : request.getAll() ? bus.request(Addresses.QUERY_JOBS, query) : liveAndRecent(query, ahead);
        return found.compose(page -> presenter
                .wholeJobs(page.getJobsList())
                .map(jobs -> ListJobsResponse.newBuilder()
                        .addAllJobs(jobs)
                        .setNextPageToken(page.getMore() ? Long.toString(page.getLastId()) : "")
                        .build()));
    }

    public Future<ListQueueResponse> queue(ListQueueRequest request) {
        Checks.require(
                request.getStatesList().stream().noneMatch(JobStates::hasEnded),
                "the queue has only QUEUED and RUNNING jobs. ListJobs has the others.");
        List<Integer> states = request.getStatesCount() > 0
                ? request.getStatesValueList()
                : List.of(JobState.QUEUED_VALUE, JobState.RUNNING_VALUE);
        QueueQuery query = QueueQuery.newBuilder()
                .setFilter(filter(states, request.getUser(), request.getSearch(), request.getPageSize()))
                .setOffset(request.getOffset())
                .build();
        return bus.request(Reads.QUEUE, query)
                .compose(order -> withIds(query.getFilter(), order.getIdsList())
                        .compose(page -> present(order, page, request.getOffset())));
    }

    public Future<ListTasksResponse> tasks(ListTasksRequest request) {
        TaskQuery query = TaskQuery.newBuilder()
                .setJob(Ids.parseJob(request.getId()))
                .addAllStatesValue(states(request.getStatesValueList()))
                .setFirstIndex((int) Math.min(Integer.MAX_VALUE, pageStart(request.getPageToken())))
                .setLimit(pageSize(request.getPageSize()))
                .build();
        return bus.request(Reads.TASKS, query).compose(page -> {
            List<JobOrTask> tasks = page.getJobsList().stream()
                    .map(one -> JobOrTask.of(
                            one,
                            JobRef.newBuilder()
                                    .setJob(query.getJob())
                                    .setTask(one.getTasks(0).getIndex())
                                    .build()))
                    .toList();
            String next = page.getMore()
                    ? Integer.toString(
                            page.getJobs(tasks.size() - 1).getTasks(0).getIndex() + 1)
                    : "";
            return presenter
                    .rows(tasks)
                    .map(views -> ListTasksResponse.newBuilder()
                            .addAllTasks(views)
                            .setNextPageToken(next)
                            .build());
        });
    }

    /** Where a job is in several pages, the later page wins. */
    static StoredJobs merge(List<StoredJobs> pages, JobQuery query) {
        List<StoredJobs> telling = pages.stream()
                .filter(page -> page.getJobsCount() > 0 || page.getMore())
                .toList();
        if (telling.size() == 1 && telling.get(0).getJobsCount() <= query.getLimit()) {
            return telling.get(0);
        }
        Comparator<Long> order = new JobFilter(query).order();
        TreeMap<Long, StoredJob> byId = new TreeMap<>(order);
        pages.forEach(
                page -> page.getJobsList().forEach(job -> byId.put(job.getJob().getId(), job)));
        Stream<Long> lastOfFullPage = byId.size() > query.getLimit()
                ? byId.keySet().stream().skip(query.getLimit() - 1).limit(1)
                : Stream.empty();
        Optional<Long> cut = Stream.concat(
                        lastOfFullPage,
                        pages.stream().filter(StoredJobs::getMore).map(StoredJobs::getLastId))
                .min(order);
        return StoredJobs.newBuilder()
                .addAllJobs(
                        cut.map(last -> byId.headMap(last, true)).orElse(byId).values())
                .setMore(cut.isPresent())
                .setLastId(cut.orElse(0L))
                .build();
    }

    /** The maps first and the disk second: a job that ends meanwhile moves that way too, so it is not missed. */
    private Future<StoredJobs> liveAndRecent(JobQuery query, IdsAhead ahead) {
        JobQuery recent = query.toBuilder().setLastEnded(RECENTLY_ENDED).build();
        return vertx.executeBlocking(() -> live.jobs(query, ahead), false)
                .compose(current ->
                        bus.request(Addresses.QUERY_JOBS, recent).map(ended -> merge(List.of(current, ended), query)));
    }

    /** The page has those of the order's jobs that are still live, as far as they fitted. */
    private Future<ListQueueResponse> present(QueuePage order, StoredJobs page, int offset) {
        int next = offset + (page.getMore() ? order.getIdsList().indexOf(page.getLastId()) + 1 : order.getIdsCount());
        ListQueueResponse.Builder response = ListQueueResponse.newBuilder()
                .setTotal(order.getTotal())
                .setNextOffset(Integer.compareUnsigned(next, order.getTotal()) < 0 ? next : 0);
        return presenter.wholeJobs(page.getJobsList()).map(jobs -> {
            jobs.forEach(job -> response.addJobs(
                    job.toBuilder().setQueuePosition(order.getPositionsOrDefault(Ids.parseJob(job.getId()), 0))));
            return response.build();
        });
    }

    private Future<StoredJobs> named(JobQuery query, List<String> ids) {
        Checks.requireCount("ids", ids.size(), Limits.PAGE_SIZE);
        return withIds(
                query,
                new JobFilter(query).remaining(ids.stream().map(Ids::parseJob).distinct()));
    }

    private Future<StoredJobs> withIds(JobQuery query, List<Long> ids) {
        return ids.isEmpty()
                ? Future.succeededFuture(StoredJobs.getDefaultInstance())
                : bus.request(
                        Addresses.QUERY_JOBS, query.toBuilder().addAllIds(ids).build());
    }

    private static JobQuery.Builder filter(List<Integer> states, String user, String search, int pageSize) {
        Checks.requireLength("search", search, Limits.NAME_CHARACTERS);
        return JobQuery.newBuilder()
                .addAllStatesValue(states(states))
                .setUser(Checks.label(user, "user"))
                .setSearch(search)
                .setLimit(pageSize(pageSize));
    }

    private static List<Integer> states(List<Integer> numbers) {
        numbers.forEach(
                number -> Checks.require(JobState.forNumber(number) != null, number + " is not a job's state."));
        return numbers.stream().distinct().toList();
    }

    private static int pageSize(int asked) {
        return asked > 0 && asked < Limits.PAGE_SIZE ? asked : Limits.PAGE_SIZE;
    }

    private static long pageStart(String token) {
        Checks.require(token.matches("[0-9]{0,18}"), "page_token must be the next_page_token of an earlier answer.");
        return token.isEmpty() ? 0 : Long.parseLong(token);
    }
}
