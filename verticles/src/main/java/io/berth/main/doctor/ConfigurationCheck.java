package io.berth.main.doctor;

import io.berth.cli.client.LocalNode;
import io.berth.cluster.Location;
import io.berth.config.ConfigException;
import io.berth.config.Membership;
import io.berth.config.Settings;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Whether the settings and the login can be read, and whether a node would start with them. */
final class ConfigurationCheck {
    private ConfigurationCheck() {}

    static List<Finding> run(Situation situation) {
        String edit = "Correct " + situation.configFile() + " or the variable; `berth config` then shows what applies.";
        List<Finding> findings = new ArrayList<>();
        situation
                .faults()
                .forEach(fault -> findings.add(Finding.failed(fault, "Do as it says, and run `berth doctor` again.")));
        situation.loaded().ifPresent(loaded -> {
            loaded.warnings().forEach(warning -> findings.add(Finding.warning(warning, edit)));
            if (new LocalNode(situation.home(), situation.environment())
                    .startedBeforeChangeOf(situation.configFile())) {
                findings.add(Finding.warning(
                        "The node was started before " + situation.configFile() + " last changed.",
                        "Restart it, which leaves jobs running: " + situation.restartCommand() + "."));
            }
            place(loaded.settings()).ifPresent(findings::add);
            if (!loaded.settings().access().needsToken()
                    && !loaded.settings().membership().isLoopbackOnly()) {
                findings.add(Finding.warning(
                        "auth is none, so whoever can reach this machine can run any command on it.",
                        "Remove auth from " + situation.configFile()
                                + ", and give each user a token: `berth token create USER`."));
            }
        });
        if (!findings.isEmpty()) {
            return findings;
        }
        return situation.withSettings(settings -> List.of(Finding.ok(
                Files.exists(situation.configFile())
                        ? situation.configFile() + " is valid."
                        : "There is no " + situation.configFile() + ", and none is needed.")));
    }

    private static Optional<Finding> place(Settings settings) {
        Membership membership = settings.membership();
        if (!membership.role().isMaster() && membership.masters().isEmpty()) {
            return Optional.of(Finding.failed("This worker has no master_addr.", CertificatesCheck.JOIN));
        }
        if (membership.masterOutOfReach().isPresent()) {
            return Optional.of(new Finding(
                    membership.needsOtherMasters() ? Finding.Level.FAILED : Finding.Level.WARNING,
                    "master_addr names an address on the network, but this node listens on loopback only.",
                    "Give it an address of this machine: `berth setup --non-interactive --bind-addr IP`."));
        }
        try {
            Location.find(membership, settings.ports().gossip().number());
            return Optional.empty();
        } catch (ConfigException nowhere) {
            return Optional.of(
                    Finding.failed(String.valueOf(nowhere.getMessage()), "`berth setup` asks for each of them."));
        }
    }
}
