package io.berth.cluster;

import io.berth.config.Role;
import java.util.Map;

/** What a member says about itself in Hazelcast's member list. A master signs its seat, which a worker's key cannot do. */
final class Badge {
    static final String BUS_ID = "__vertx.nodeId";
    private static final String NODE_ID = "berth.node";
    private static final String NAME = "berth.name";
    private static final String ROLE = "berth.role";
    private static final String SEAT = "berth.seat";
    private static final String PROOF = "berth.proof";

    private Badge() {}

    static Map<String, String> of(Peer self, NodeKeys keys) {
        String proof = self.role().isMaster() ? keys.proveMaster(claim(self.busId(), self.seat())) : "";
        return Map.of(
                BUS_ID,
                self.busId(),
                NODE_ID,
                self.nodeId(),
                NAME,
                self.name(),
                ROLE,
                self.role().toString(),
                SEAT,
                self.seat(),
                PROOF,
                proof);
    }

    /** Whoever cannot prove a seat is a worker. */
    static Peer read(Map<String, String> badge, NodeKeys keys) {
        String busId = badge.getOrDefault(BUS_ID, "");
        String seat = badge.getOrDefault(SEAT, "");
        boolean master = keys.provesMaster(claim(busId, seat), badge.getOrDefault(PROOF, ""));
        Role claimed = Role.MASTER.toString().equals(badge.get(ROLE)) ? Role.MASTER : Role.BOTH;
        return new Peer(
                busId,
                badge.getOrDefault(NODE_ID, ""),
                badge.getOrDefault(NAME, ""),
                master ? claimed : Role.WORKER,
                master ? seat : "");
    }

    private static String claim(String busId, String seat) {
        return "berth master " + busId + " " + seat;
    }
}
