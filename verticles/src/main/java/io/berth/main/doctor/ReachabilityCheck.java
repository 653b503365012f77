package io.berth.main.doctor;

import static java.util.stream.Collectors.toMap;

import io.berth.api.BerthException;
import io.berth.api.ErrorCode;
import io.berth.api.Text;
import io.berth.api.v1.Node;
import io.berth.api.v1.NodeState;
import io.berth.api.v1.PingNodesResponse;
import io.berth.api.v1.PingNodesResponse.Ping;
import io.berth.cli.client.ClusterSurvey;
import io.berth.cluster.Location;
import io.berth.cluster.MasterProbe;
import io.berth.cluster.NodeKeys;
import io.berth.config.ConfigException;
import io.berth.config.HostPort;
import io.berth.config.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Knocks on each other master's gossip port, which needs no node, and has a running node try the bus to every member. */
final class ReachabilityCheck {
    /** Members give each other a few seconds before they count one out. */
    private static final double SLOW_MS = 500;

    private ReachabilityCheck() {}

    static List<Finding> run(Situation situation, Supplier<List<Visit>> visits) {
        List<Finding> findings = new ArrayList<>(
                situation.settings().map(settings -> knock(situation, settings)).orElse(List.of()));
        for (Visit visit : visits.get()) {
            visit.refusal().ifPresent(refusal -> findings.add(refused(situation, visit, refusal)));
            visit.survey().ifPresent(survey -> findings.addAll(ofMembers(survey)));
        }
        return findings.isEmpty() ? Finding.skipped("No node runs here, and no other master is known.") : findings;
    }

    private static List<Finding> knock(Situation situation, Settings settings) {
        List<HostPort> others = new ArrayList<>(settings.membership().masters());
        try {
            Location.find(settings.membership(), settings.ports().gossip().number())
                    .seat()
                    .ifPresent(others::remove);
            if (others.isEmpty()) {
                return List.of();
            }
            NodeKeys keys = NodeKeys.load(situation.home().keys());
            if (keys.isRevoked()) {
                return Finding.skipped("A node that is revoked talks to no master.");
            }
            MasterProbe probe = new MasterProbe(keys);
            return others.parallelStream()
                    .map(master -> ofMaster(master, probe.knock(master)))
                    .toList();
        } catch (ConfigException toldByAnotherCheck) {
            return Finding.skipped("The masters cannot be tried until this node has its keys and valid addresses.");
        }
    }

    private static Finding ofMaster(HostPort master, MasterProbe.Finding answer) {
        String readdress = "`berth setup --non-interactive --master-addr HOST:PORT`";
        String fix = switch (answer) {
            case ANSWERS -> "";
            case NO_SUCH_HOST -> "Have the name resolve, or give the address: " + readdress + ".";
            case REFUSES -> "On " + master.host() + ", run `berth start --detach`, and then `berth doctor`.";
            case SILENT ->
                "Run `berth doctor` on " + master.host() + ", and open its firewall, as with `sudo ufw allow "
                        + master.port() + "/tcp`.";
            case HANGS_UP -> "Try again. If it lasts, run `berth doctor` on " + master.host() + ".";
            case OUT_OF_DATE -> "Compare `date -u` on both machines, and run `berth doctor` on " + master.host() + ".";
            case OTHER_CLUSTER, REFUSES_CERTIFICATE -> CertificatesCheck.JOIN;
            case OTHER_SERVICE -> "Give its ports.gossip: " + readdress + ".";
        };
        return fix.isEmpty()
                ? Finding.ok("The master at " + master + " answers on its gossip port.")
                : Finding.failed("The master at " + master + " " + answer.clause + ".", fix);
    }

    private static Finding refused(Situation situation, Visit visit, BerthException refusal) {
        if (visit.login().isPresent()) {
            return Finding.failed(
                    "Commands go to " + visit.login().get() + ", but " + refusal.sentence(),
                    refusal.code() == ErrorCode.UNAVAILABLE
                            ? "Run `berth doctor` there, and check that its ports.grpc is open. `berth logout` sends commands to this machine again."
                            : "Log in again, with a new token from an admin: `berth login URL`.");
        }
        return Finding.failed(
                "The node cannot list its cluster: " + refusal.sentence(),
                refusal.code() == ErrorCode.UNAVAILABLE
                        ? "Start any master that is down, and open ports.gossip and ports.bus both ways. The node's log has more: `tail "
                                + Situation.quote(situation.home().daemonLog()) + "`."
                        : "Check BERTH_TOKEN, or do without it: `unset BERTH_TOKEN`.");
    }

    static List<Finding> ofMembers(ClusterSurvey survey) {
        if (survey.pings().isEmpty()) {
            return Finding.skipped("The node answers, but its release cannot try the others.");
        }
        PingNodesResponse pings = survey.pings().get();
        Map<String, Node> nodes = survey.nodes().stream().collect(toMap(Node::getName, node -> node));
        List<Ping> others = pings.getPingsList().stream()
                .filter(ping -> !ping.getNode().equals(pings.getNode()))
                .toList();
        List<Ping> answered = others.stream().filter(Ping::hasRoundTripMs).toList();

        List<Finding> findings = new ArrayList<>();
        answered.stream()
                .max(Comparator.comparingDouble(Ping::getRoundTripMs))
                .ifPresent(slowest -> findings.add(ofSlowest(pings.getNode(), answered.size(), slowest)));
        others.stream()
                .filter(ping -> !ping.hasRoundTripMs())
                .flatMap(ping -> Optional.ofNullable(nodes.get(ping.getNode())).stream())
                .forEach(node -> findings.add(ofSilent(pings.getNode(), node)));
        return Finding.orOk(findings, pings.getNode() + " answers, and is its cluster's only node.");
    }

    private static Finding ofSlowest(String from, int count, Ping slowest) {
        String detail = String.format(
                Locale.ROOT,
                "%s reaches %s. The longest round trip is %.1f ms, to %s.",
                from,
                Text.count(count, "other node"),
                slowest.getRoundTripMs(),
                slowest.getNode());
        return slowest.getRoundTripMs() < SLOW_MS
                ? Finding.ok(detail)
                : Finding.warning(detail, "Look at the network, and at the load of both: `berth nodes`.");
    }

    private static Finding ofSilent(String from, Node node) {
        String name = node.getName();
        if (node.getState() != NodeState.UNREACHABLE) {
            return Finding.failed(
                    name + " is in the cluster, but did not answer " + from + " on the event bus.",
                    "Open ports.bus between them both ways, and check each one's advertise_addr: `berth config`.");
        }
        String detail = name + " is unreachable: " + node.getReason();
        String fix = "Run `berth doctor` on " + name + ".";
        // A worker may well be switched off on purpose.
        return node.getRole().equals("worker")
                ? Finding.warning(detail, fix + " If it is gone for good: `berth nodes revoke " + name + "`.")
                : Finding.failed(detail, fix);
    }
}
