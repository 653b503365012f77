package io.berth.service.submission;

import static io.berth.service.calls.Checks.require;

import io.berth.api.Limits;
import io.berth.api.records.JobSpec;
import io.berth.api.v1.SubmitRequest;

/** Checks a submission that asks for several nodes at once. */
final class GangRequests {
    private static final int HIGHEST_PORT = 65_535;

    private GangRequests() {}

    static void addRanks(JobSpec.Builder spec, SubmitRequest request) {
        int nodes = request.getNodes();
        int port = request.getMasterPort();
        if (nodes == 0) {
            require(port == 0, "master_port is for a gang, so it needs nodes.");
            return;
        }
        require(
                nodes > 0 && nodes <= Limits.GANG_NODES,
                "nodes must be from 1 to " + Limits.GANG_NODES + ", got " + Integer.toUnsignedString(nodes) + ".");
        require(
                port >= 0 && port <= HIGHEST_PORT,
                "master_port must be from 1 to " + HIGHEST_PORT + ", got " + Integer.toUnsignedString(port) + ".");
        require(
                !spec.hasArray() && request.getHerePid() == 0,
                "a gang runs one command on each of its nodes, so it has no array, command_lines or here_pid.");
        spec.setGang(true).setTaskCount(nodes).setMasterPort(port);
    }
}
