package io.berth.cluster.bus;

import com.google.protobuf.Empty;
import io.berth.api.bus.PilotDismissal;
import io.berth.api.bus.PilotFarewell;
import io.berth.api.bus.PilotKnock;
import io.berth.api.bus.PilotPass;
import io.berth.api.bus.PilotRoute;
import io.berth.api.bus.PoolDemand;
import io.berth.api.bus.PoolReport;
import io.berth.api.v1.ListPoolsResponse;
import io.berth.api.v1.ResumePoolRequest;
import io.berth.api.v1.ResumePoolResponse;

/** How pools, their bridge and the leader reach each other. */
public final class PoolAddresses {
    public static final Address<PoolReport, PoolDemand> REPORT =
            new Address<>("scheduler.pool", PoolReport.getDefaultInstance(), PoolDemand.getDefaultInstance());

    public static final Address<Empty, ListPoolsResponse> LIST =
            new Address<>("scheduler.pools", Addresses.NOTHING, ListPoolsResponse.getDefaultInstance());

    // Served by the pools of this node.
    public static final Address<PilotKnock, PilotPass> ADMIT =
            new Address<>("pool.admit", PilotKnock.getDefaultInstance(), PilotPass.getDefaultInstance(), Routes::self);
    public static final Address<PilotFarewell, Empty> FAREWELL =
            new Address<>("pool.farewell", PilotFarewell.getDefaultInstance(), Addresses.NOTHING, Routes::self);

    // Served by the bridge of this node.
    public static final Address<Empty, PilotRoute> ROUTE =
            new Address<>("bridge.route", Addresses.NOTHING, PilotRoute.getDefaultInstance(), Routes::self);
    public static final Address<PilotDismissal, Empty> DISMISS =
            new Address<>("bridge.dismiss", PilotDismissal.getDefaultInstance(), Addresses.NOTHING, Routes::self);

    private PoolAddresses() {}

    public static Address<ResumePoolRequest, ResumePoolResponse> resume(String node) {
        return new Address<>(
                        "pool.resume", ResumePoolRequest.getDefaultInstance(), ResumePoolResponse.getDefaultInstance())
                .onNode(node);
    }
}
