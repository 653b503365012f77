package io.berth.cluster.bus;

import com.google.protobuf.Empty;
import io.berth.api.v1.ListJobsResponse;

/** News for the world outside the cluster, in the API's terms. */
public final class Events {
    /** On the leader, after the commit: these whole jobs have just ended. */
    public static final Address<ListJobsResponse, Empty> JOBS_ENDED =
            new Address<>("events.ended", ListJobsResponse.getDefaultInstance(), Addresses.NOTHING, Routes::self);

    private Events() {}
}
