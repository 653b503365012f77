package io.berth.cluster.bus;

import com.google.protobuf.Empty;
import io.berth.api.bus.ClaimAttempt;
import io.berth.api.bus.FinishAttempt;
import io.berth.api.v1.ClaimHereResponse;

/** Where a worker hears from the callers that run their attempts themselves. */
public final class HereAddresses {
    private HereAddresses() {}

    public static Address<ClaimAttempt, ClaimHereResponse> claim(String nodeId) {
        return new Address<>("worker.claim", ClaimAttempt.getDefaultInstance(), ClaimHereResponse.getDefaultInstance())
                .onNode(nodeId);
    }

    /** Answers once the supervisor has the exit, so the caller may then end. */
    public static Address<FinishAttempt, Empty> finish(String nodeId) {
        return new Address<>("worker.finish", FinishAttempt.getDefaultInstance(), Addresses.NOTHING).onNode(nodeId);
    }
}
