package io.berth.cluster.bus;

import static io.berth.cluster.bus.Addresses.NOTHING;

import com.google.protobuf.BytesValue;
import com.google.protobuf.Empty;
import io.berth.api.bus.ClusterLoad;
import io.berth.api.bus.Committed;
import io.berth.api.bus.SchedulerStatus;
import io.berth.api.v1.Activity;
import io.berth.api.v1.ListJobsResponse;

/** What the world outside the cluster is told: hooks, health checks and charts. Each is on the sender's own member. */
public final class Events {
    /** On the leader, after the commit: these whole jobs have just ended. */
    public static final Address<ListJobsResponse, Empty> JOBS_ENDED =
            new Address<>("events.ended", ListJobsResponse.getDefaultInstance(), NOTHING, Routes::self);

    /** On the leader, after each commit that stored something. */
    public static final Address<Committed, Empty> COMMITTED =
            new Address<>("events.committed", Committed.getDefaultInstance(), NOTHING, Routes::self);

    /** Fails unless a majority of the masters confirms that this member leads. */
    public static final Address<Empty, ClusterLoad> CENSUS =
            new Address<>("scheduler.census", NOTHING, ClusterLoad.getDefaultInstance(), Routes::self);

    /** Fails within seconds, with the reason, if a submission to this member would. */
    public static final Address<Empty, SchedulerStatus> READINESS =
            new Address<>("monitor.ready", NOTHING, SchedulerStatus.getDefaultInstance(), Routes::self);

    /** Answers with the metrics in Prometheus's text format. */
    public static final Address<Empty, BytesValue> SCRAPE =
            new Address<>("monitor.scrape", NOTHING, BytesValue.getDefaultInstance(), Routes::self);

    /** Takes another master's samples, and answers with all that this one then has. */
    public static final Address<Activity, Activity> SWAP_ACTIVITY =
            new Address<>("monitor.swap", Activity.getDefaultInstance(), Activity.getDefaultInstance(), Routes::self);

    private Events() {}

    /** On another master, by its place in the list. */
    public static Address<Activity, Activity> swapActivity(int master) {
        return SWAP_ACTIVITY.on(routes -> routes.master(master));
    }
}
