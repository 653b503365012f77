package io.berth.main.doctor;

import io.berth.api.v1.Enforcement;
import io.berth.api.v1.Node;
import io.berth.runner.cgroups.CgroupForecast;
import io.berth.runner.server.OutputFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/**
 * What jobs are held to: as a running node reports it, or else as it would be for one started from this shell. Most
 * personal nodes have no cgroups and do well without, so only a shared node is warned.
 */
final class CgroupsCheck {
    private static final String REMARK = "Jobs get no ";

    private CgroupsCheck() {}

    static List<Finding> run(Situation situation, List<Visit> visits) {
        if (!System.getProperty("os.name").equals("Linux")) {
            return Finding.skipped("Only Linux has them. `berth nodes` shows what this system enforces.");
        }
        if (situation
                .settings()
                .filter(settings -> !settings.membership().role().isWorker())
                .isPresent()) {
            return Finding.skipped("A master runs no jobs.");
        }
        if (situation.settings().filter(settings -> !settings.cgroups()).isPresent()) {
            return List.of(Finding.ok("The settings turn them off: " + effects(Enforcement.getDefaultInstance())));
        }
        if (!situation.running()) {
            return situation.withSettings(settings -> List.of(forecast(situation)));
        }
        boolean shared = situation.home().isSystem() || situation.owner() == Situation.Owner.ANOTHER_ACCOUNT;
        return Visit.ownNode(situation, visits)
                .filter(Node::hasEnforcement)
                .map(node -> List.of(judge("On " + node.getName(), node.getEnforcement(), remark(situation), shared)))
                .orElseGet(() -> Finding.skipped("The node has not told its cluster what it enforces."));
    }

    private static Finding forecast(Situation situation) {
        String subject = "For a node started from this shell";
        if (situation.environment().containsKey("SLURM_JOB_ID")
                || situation.environment().containsKey("PBS_JOBID")) {
            return Finding.ok("A batch job's cgroup is left as it is. " + subject + ", "
                    + effects(Enforcement.getDefaultInstance()));
        }
        CgroupForecast forecast = CgroupForecast.ofThisProcess();
        return judge(
                subject,
                forecast.enforcement(),
                forecast.obstacles().stream().findFirst().map(why -> "That is because " + why),
                false);
    }

    static Finding judge(String subject, Enforcement enforcement, Optional<String> reason, boolean shared) {
        String detail = subject + ", " + effects(enforcement);
        if (isCgroup(enforcement.getCpu()) && isCgroup(enforcement.getMemory())) {
            return Finding.ok(detail);
        }
        detail += reason.map(why -> " " + why + ".").orElse("");
        return shared
                ? Finding.warning(
                        detail,
                        "Start it in a cgroup of its own: `sudo systemd-run --scope -p Delegate=yes berth start --detach`.")
                : Finding.ok(
                        detail
                                + " `systemd-run --user --scope -p Delegate=yes berth start --detach` gives a node a cgroup of its own.");
    }

    private static String effects(Enforcement enforcement) {
        return (isCgroup(enforcement.getMemory()) ? "memory is capped by the kernel" : "memory is only watched")
                + (isCgroup(enforcement.getCpu()) ? ", CPUs are weighted" : ", CPUs are only reserved")
                + (isCgroup(enforcement.getKill())
                        ? ", and no process can hide from a cancel."
                        : ", and a cancel finds nearly every process.");
    }

    private static boolean isCgroup(String means) {
        return means.startsWith("cgroup");
    }

    /** The supervisor's last word on why it does less than it could. Its log is at most a mebibyte or so. */
    private static Optional<String> remark(Situation situation) {
        try {
            byte[] log = Files.readAllBytes(new OutputFile(situation.home().supervisor()).path());
            return new String(log, StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> line.contains(REMARK))
                    .map(line -> line.substring(line.indexOf(REMARK)))
                    .reduce((earlier, later) -> later);
        } catch (IOException anothersOrAbsent) {
            return Optional.empty();
        }
    }
}
