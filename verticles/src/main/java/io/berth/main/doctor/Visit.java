package io.berth.main.doctor;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.v1.Node;
import io.berth.cli.client.ClusterSurvey;
import io.berth.cli.client.LocalNode;
import io.berth.cli.client.Login;
import io.berth.config.ConfigException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A call on a node, to ask how its cluster looks. It has either a survey or a refusal.
 *
 * @param login empty for this machine's node
 */
record Visit(Optional<Login> login, Optional<ClusterSurvey> survey, Optional<BerthException> refusal) {
    /** To this machine's node if it is ready, and to the login's cluster if there is one. */
    static List<Visit> all(Situation situation) {
        LocalNode node = new LocalNode(situation.home(), situation.environment());
        return Stream.concat(
                        situation
                                .endpoint()
                                .map(ready -> pay(Optional.empty(), () -> ClusterSurvey.from(node)))
                                .stream(),
                        situation
                                .login()
                                .map(login -> pay(Optional.of(login), () -> ClusterSurvey.from(login)))
                                .stream())
                .toList();
    }

    /** Of the first cluster that answered. */
    static List<Node> nodes(List<Visit> visits) {
        return visits.stream()
                .flatMap(visit -> visit.survey().stream())
                .findFirst()
                .map(ClusterSurvey::nodes)
                .orElse(List.of());
    }

    /** This machine's node, as its cluster lists it. */
    static Optional<Node> ownNode(Situation situation, List<Visit> visits) {
        return situation
                .endpoint()
                .flatMap(endpoint -> nodes(visits).stream()
                        .filter(node -> node.getName().equals(endpoint.nodeName()))
                        .findFirst());
    }

    private static Visit pay(Optional<Login> login, Supplier<ClusterSurvey> call) {
        try {
            return new Visit(login, Optional.of(call.get()), Optional.empty());
        } catch (BerthException refusal) {
            return new Visit(login, Optional.empty(), Optional.of(refusal));
        } catch (ConfigException badFile) {
            BerthException refusal =
                    new BerthException(ErrorCode.UNAUTHENTICATED, String.valueOf(badFile.getMessage()));
            return new Visit(login, Optional.empty(), Optional.of(refusal));
        }
    }
}
