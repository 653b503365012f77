package io.berth.service;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Limits;
import io.berth.api.Pilots;
import io.berth.api.bus.RevokeCertificate;
import io.berth.api.bus.SetDrained;
import io.berth.api.v1.DrainNodeRequest;
import io.berth.api.v1.DrainNodeResponse;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.MatchNodesRequest;
import io.berth.api.v1.MatchNodesResponse;
import io.berth.api.v1.Node;
import io.berth.api.v1.RenewCertificateRequest;
import io.berth.api.v1.RenewCertificateResponse;
import io.berth.api.v1.ResumeNodeRequest;
import io.berth.api.v1.ResumeNodeResponse;
import io.berth.api.v1.ResumePoolRequest;
import io.berth.api.v1.ResumePoolResponse;
import io.berth.api.v1.RevokeNodeRequest;
import io.berth.api.v1.RevokeNodeResponse;
import io.berth.api.v1.StopNodeRequest;
import io.berth.api.v1.StopNodeResponse;
import io.berth.cluster.bus.Addresses;
import io.berth.cluster.bus.Bus;
import io.berth.cluster.bus.KeyAddresses;
import io.berth.cluster.bus.PoolAddresses;
import io.berth.config.Role;
import io.berth.scheduling.requirement.Requirement;
import io.berth.scheduling.requirement.Requirements;
import io.berth.service.calls.Caller;
import io.berth.service.calls.Checks;
import io.berth.store.LiveView;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Optional;

/** The methods about nodes and pools. Anyone may list them; only an admin changes one. */
final class NodeMethods {
    private final Vertx vertx;
    private final Bus bus;
    private final LiveView live;
    private final NodeControl node;
    private final String ownName;

    NodeMethods(Vertx vertx, ServingNode own) {
        this.vertx = vertx;
        this.bus = own.bus();
        this.live = own.live();
        this.node = own.control();
        this.ownName = own.name();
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

    Future<RenewCertificateResponse> renew(Caller caller, RenewCertificateRequest request) {
        caller.requireAdmin("renew a certificate");
        String name = nodeName(request.getNode());
        return findMember(name).compose(found -> {
            if (found.isEmpty()) {
                throw new BerthException(
                        ErrorCode.NOT_FOUND, "no node is named '" + name + "'; `berth nodes` lists them.");
            }
            return bus.request(KeyAddresses.renew(name), Addresses.NOTHING);
        });
    }

    /** The worker is cut off first, or its next report would bring it back. */
    Future<RevokeNodeResponse> revoke(Caller caller, RevokeNodeRequest request) {
        caller.requireAdmin("revoke a node");
        String name = nodeName(request.getName());
        return findMember(name)
                .compose(found -> {
                    if (found.filter(member -> Role.of(member.getRole()).isMaster())
                            .isPresent()) {
                        throw new BerthException(
                                ErrorCode.WRONG_STATE,
                                name
                                        + " is a master, and could issue itself another certificate. To shut it out, replace the authority with `berth setup --new-authority` on another master.");
                    }
                    if (name.equals(ownName)) {
                        throw new BerthException(
                                ErrorCode.WRONG_STATE, "a node cannot revoke itself. Run this on another.");
                    }
                    RevokeCertificate.Builder command =
                            RevokeCertificate.newBuilder().setNode(name).setIsListed(found.isPresent());
                    return bus.request(KeyAddresses.REVOKE, command.build());
                })
                .compose(revoked -> bus.request(KeyAddresses.EXPEL, request));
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

    private Future<Optional<Node>> findMember(String name) {
        return list().map(listed -> {
            Optional<Node> found = listed.getNodesList().stream()
                    .filter(any -> any.getName().equals(name))
                    .findFirst();
            Checks.require(
                    found.filter(any -> any.getRole().equals(Pilots.ROLE)).isEmpty(),
                    name + " is a pilot, which has no certificate. `berth nodes drain` closes it.");
            return found;
        });
    }

    private static SetDrained.Builder command(Caller caller, String name) {
        return SetDrained.newBuilder().setNode(nodeName(name)).setBy(caller.account());
    }

    private static String nodeName(String given) {
        Checks.require(!given.isBlank(), "name the node; `berth nodes` lists them.");
        return Checks.label(given, "node's name");
    }
}
