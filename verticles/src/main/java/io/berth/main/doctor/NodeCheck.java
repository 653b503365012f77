package io.berth.main.doctor;

import io.berth.api.v1.NodeState;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/** Whether this machine's node runs where it should, and whether any of the cluster's is blocked. */
final class NodeCheck {
    private NodeCheck() {}

    static List<Finding> run(Situation situation, List<Visit> visits) {
        List<Finding> findings = new ArrayList<>(List.of(state(situation)));
        Visit.nodes(visits).stream()
                .filter(node -> node.getState() == NodeState.BLOCKED)
                .forEach(node -> findings.add(Finding.warning(
                        node.getName() + " is blocked: " + node.getReason(),
                        "Run `berth doctor` on " + node.getName() + ".")));
        return findings;
    }

    private static Finding state(Situation situation) {
        if (situation.running()) {
            return situation
                    .endpoint()
                    .map(endpoint -> Finding.ok(endpoint.nodeName() + " runs in " + situation.home() + ", as process "
                            + endpoint.pid() + "."))
                    .orElseGet(() -> Finding.warning(
                            "The node in " + situation.home() + " is starting or stopping.",
                            "If that lasts, read its log: `tail "
                                    + Situation.quote(situation.home().daemonLog()) + "`."));
        }
        String stopped = "No node runs in " + situation.home() + ".";
        return switch (situation.owner()) {
            case NOBODY ->
                Finding.ok("None runs here. Commands go to " + situation.login().orElseThrow() + ".");
            case ANOTHER_ACCOUNT ->
                Finding.failed(
                        stopped + " It is another account's.",
                        "Its owner can start it: " + situation.startCommand() + ".");
            case CALLER -> {
                boolean shared = situation.home().isSystem()
                        || situation
                                .settings()
                                .filter(settings -> settings.membership().spansMachines())
                                .isPresent();
                if (!shared) {
                    yield Finding.ok(stopped + " The first `berth run` or `berth submit` starts one.");
                }
                yield Files.exists(situation.home().nodeIdFile())
                        ? Finding.warning(
                                stopped + " Others may be counting on it.",
                                "Start it: " + situation.startCommand() + ".")
                        : Finding.ok(stopped + " It has yet to be started, with " + situation.startCommand() + ".");
            }
        };
    }
}
