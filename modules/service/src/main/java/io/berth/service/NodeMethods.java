package io.berth.service;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.bus.SetDrained;
import io.berth.api.v1.DrainNodeRequest;
import io.berth.api.v1.DrainNodeResponse;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.MatchNodesRequest;
import io.berth.api.v1.MatchNodesResponse;
import io.berth.api.v1.Node;
import io.berth.api.v1.ResumeNodeRequest;
import io.berth.api.v1.ResumeNodeResponse;
import io.berth.api.v1.ResumePoolRequest;
import io.berth.api.v1.ResumePoolResponse;
import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StopNodeResponse;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.scheduling.requirement.Requirement;
import io.berth.scheduling.requirement.Requirements;
import io.berth.store.LiveView;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;

/** The methods about nodes and pools. Anyone may list them; only an admin changes one. */
final class NodeMethods {
    private final Vertx vertx;
    private final Bus bus;
    private final LiveView live;
    private final NodeControl node;

    NodeMethods(Vertx vertx, Bus bus, LiveView live, NodeControl node) {
        this.vertx = vertx;
        this.bus = bus;
        this.live = live;
        this.node = node;
    }

    Future<ListNodesResponse> list() {
        return vertx.executeBlocking(
                () -> ListNodesResponse.newBuilder().addAllNodes(live.nodes()).build(), false);
    }

    Future<MatchNodesResponse> match(MatchNodesRequest request) {
        Checks.requireLength("requirement", request.getRequire(), Limits.REQUIREMENT_CHARACTERS);
        return vertx.executeBlocking(
                () -> {
                    Requirement requirement = Requirements.compile(request.getRequire());
                    List<Requirement> clauses = Requirements.clauses(requirement);
                    MatchNodesResponse.Builder matches = MatchNodesResponse.newBuilder();
                    live.nodes().stream()
                            .filter(Node::hasAd)
                            .forEach(worker -> matches.addNodesBuilder()
                                    .setNode(worker.getName())
                                    .setMeets(requirement.matches(worker.getAd()))
                                    .addAllUnmet(clauses.stream()
                                            .filter(clause -> !clause.matches(worker.getAd()))
                                            .map(Requirement::text)
                                            .toList()));
                    return matches.build();
                },
                false);
    }

    Future<DrainNodeResponse> drain(Caller caller, DrainNodeRequest request) {
        caller.requireAdmin("drain a node");
        SetDrained.Builder command = command(caller, request.getName())
                .setDrained(true)
                .setReason(Checks.label(request.getReason(), "reason"));
        return bus.request(Addresses.SET_DRAINED, command.build());
    }

    Future<ResumeNodeResponse> resume(Caller caller, ResumeNodeRequest request) {
        caller.requireAdmin("resume a node");
        return bus.request(
                        Addresses.SET_DRAINED,
                        command(caller, request.getName()).build())
                .map(ResumeNodeResponse.getDefaultInstance());
    }

    Future<ResumePoolResponse> resumePool(Caller caller, ResumePoolRequest request) {
        caller.requireAdmin("resume a pool");
        String name = Checks.label(request.getName(), "pool's name");
        return bus.request(PoolAddresses.LIST, Addresses.NOTHING)
                .compose(listed -> listed.getPoolsList().stream()
                        .filter(pool -> pool.getName().equals(name))
                        .findFirst()
                        .map(pool -> bus.request(PoolAddresses.resume(pool.getNode()), request))
                        .orElseThrow(() -> new BerthException(
                                ErrorCode.NOT_FOUND,
                                "there is no pool named '" + name + "'; `berth pools` lists them.")));
    }

    Future<StopNodeResponse> stop(Caller caller, StopNodeRequest request) {
        caller.requireAdmin("stop a node");
        return node.beginStop(request);
    }

    private static SetDrained.Builder command(Caller caller, String name) {
        Checks.require(!name.isBlank(), "name the node; `berth nodes` lists them.");
        return SetDrained.newBuilder()
                .setNode(Checks.label(name, "node's name"))
                .setBy(caller.account());
    }
}
