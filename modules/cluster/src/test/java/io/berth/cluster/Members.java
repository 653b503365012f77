package io.berth.cluster;

import io.berth.config.HostPort;
import io.berth.config.Role;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Members on loopback, on free ports. */
final class Members {
    static final String HOST = "127.0.0.1";
    static final Location LOOPBACK = new Location(HOST, HOST, HOST, Optional.empty());

    private Members() {}

    static ClusterMember.Options onlyMaster(int gossipPort, int busPort, NodeKeys keys) {
        return new ClusterMember.Options("id-a", "a", Role.BOTH, LOOPBACK, gossipPort, busPort, List.of(), keys);
    }

    static ClusterMember.Options worker(int mastersPort, NodeKeys keys) {
        return new ClusterMember.Options(
                "id-w", "w", Role.WORKER, LOOPBACK, 0, 0, List.of(new HostPort(HOST, mastersPort)), keys);
    }

    static NodeKeys invitedWorker(NodeKeys mastersKeys, Path directory) {
        Invite.issue(mastersKeys, Role.WORKER, List.of(new HostPort(HOST, 1)), Instant.now())
                .install(directory);
        return NodeKeys.load(directory);
    }

    static NodeKeys renew(NodeKeys workersKeys, String name, NodeKeys mastersKeys) {
        Renewal renewal = new Renewal(workersKeys, name);
        try {
            renewal.complete(Renewal.issue(mastersKeys, renewal.request(), Instant.now()));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
        return workersKeys;
    }
}
