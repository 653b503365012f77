package io.berth.service;

import io.berth.api.bus.ChangeCursor;
import io.berth.api.bus.ChangeQuery;
import io.berth.api.bus.JobQuery;
import io.berth.api.records.StoredJob;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.Node;
import io.berth.api.v1.WatchEvent;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.Reads;
import io.berth.service.jobs.JobPresenter;
import io.berth.service.watch.ChangeFeed;
import io.vertx.core.Future;
import java.util.List;

/** Where a {@link ChangeFeed} looks: the leader's disk for jobs, and the maps for nodes. */
final class ClusterChanges implements ChangeFeed.Source {
    private final Bus bus;
    private final JobPresenter presenter;
    private final NodeMethods nodes;

    ClusterChanges(Bus bus, JobPresenter presenter, NodeMethods nodes) {
        this.bus = bus;
        this.presenter = presenter;
        this.nodes = nodes;
    }

    @Override
    public Future<ChangeFeed.Page> changes(ChangeQuery query) {
        return bus.request(Reads.CHANGES, query)
                .compose(page -> event(page.getJobsList(), query.getIdsOnly())
                        .map(event -> new ChangeFeed.Page(event, page.getNext(), page.getMore())));
    }

    /** From the disk, since the maps may be a commit behind a cursor. */
    @Override
    public Future<ChangeFeed.Page> liveJobs(JobQuery query, boolean idsOnly) {
        return bus.request(Addresses.QUERY_JOBS, query)
                .compose(page -> event(page.getJobsList(), idsOnly)
                        .map(event -> new ChangeFeed.Page(
                                event,
                                ChangeCursor.newBuilder()
                                        .setAfterJob(page.getLastId())
                                        .build(),
                                page.getMore())));
    }

    @Override
    public Future<List<Node>> nodes() {
        return nodes.list().map(ListNodesResponse::getNodesList);
    }

    private Future<WatchEvent> event(List<StoredJob> jobs, boolean idsOnly) {
        WatchEvent.Builder event = WatchEvent.newBuilder();
        if (idsOnly) {
            jobs.forEach(job -> event.addJobIds(Long.toString(job.getJob().getId())));
            return Future.succeededFuture(event.build());
        }
        return presenter.wholeJobs(jobs).map(views -> event.addAllJobs(views).build());
    }
}
