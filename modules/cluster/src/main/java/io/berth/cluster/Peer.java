package io.berth.cluster;

import io.berth.config.Role;

/**
 * One member of the cluster.
 *
 * @param busId differs at each start, unlike {@code nodeId}
 * @param seat its entry in the list of masters, as it is written there; empty for a worker
 */
public record Peer(String busId, String nodeId, String name, Role role, String seat) {}
