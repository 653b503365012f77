package io.berth.cli.client;

import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.v1.ListNodesRequest;
import io.berth.api.v1.ListNodesResponse;
import io.berth.api.v1.Node;
import io.berth.api.v1.PingNodesRequest;
import io.berth.api.v1.PingNodesResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/**
 * How a cluster looks from one of its nodes. Unlike {@link BerthClient}'s calls these wait out no failover, since a
 * fault is what they are to find.
 *
 * @param pings empty if the node is of a release that cannot measure them
 * @param received this machine's time when the pings arrived
 */
public record ClusterSurvey(List<Node> nodes, Optional<PingNodesResponse> pings, Instant received) {
    private static final Duration LIST_PATIENCE = Duration.ofSeconds(10);
    private static final Duration PING_PATIENCE = Duration.ofSeconds(16);

    public static ClusterSurvey from(LocalNode node) {
        return take(new GrpcWeb(new LocalDestination(node)));
    }

    public static ClusterSurvey from(Login login) {
        return take(new GrpcWeb(new RemoteDestination(login)));
    }

    private static ClusterSurvey take(GrpcWeb node) {
        List<Node> nodes = ask(
                        node,
                        "ListNodes",
                        ListNodesRequest.getDefaultInstance(),
                        ListNodesResponse.parser(),
                        LIST_PATIENCE)
                .getNodesList();
        try {
            PingNodesResponse pings = ask(
                    node,
                    "PingNodes",
                    PingNodesRequest.getDefaultInstance(),
                    PingNodesResponse.parser(),
                    PING_PATIENCE);
            return new ClusterSurvey(nodes, Optional.of(pings), Instant.now());
        } catch (BerthException refusal) {
            if (!GrpcWeb.isOfUnknownMethod(refusal)) {
                throw refusal;
            }
            return new ClusterSurvey(nodes, Optional.empty(), Instant.now());
        }
    }

    private static <T> T ask(GrpcWeb node, String method, MessageLite request, Parser<T> parser, Duration patience) {
        AtomicReference<T> reply = new AtomicReference<>();
        node.call(method, request.toByteArray(), parser, patience, reply::set);
        return Optional.ofNullable(reply.get())
                .orElseThrow(
                        () -> new BerthException(ErrorCode.INTERNAL, "the node's answer to " + method + " was empty."));
    }
}
