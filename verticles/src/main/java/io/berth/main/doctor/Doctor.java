package io.berth.main.doctor;

import io.berth.config.Durations;
import io.berth.config.Settings;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Runs the checks side by side. One that hangs, as on a dead file server, or throws, is a finding like any other. */
final class Doctor {
    /** Longer than the calls of a {@link Visit} wait. */
    private static final Duration PATIENCE = Duration.ofSeconds(45);

    private Doctor() {}

    /** Each check's findings, by its name, in the order of the report. */
    static Map<String, List<Finding>> examine(Supplier<Situation> finding) {
        CompletableFuture<Situation> found = begin(finding);
        Map<String, List<Finding>> first =
                run(Map.of("configuration", () -> ConfigurationCheck.run(found.join())), PATIENCE);
        if (!found.isDone() || found.isCompletedExceptionally()) {
            return first;
        }
        Situation situation = found.join();
        CompletableFuture<List<Visit>> visits = begin(() -> Visit.all(situation));

        Map<String, Supplier<List<Finding>>> checks = new LinkedHashMap<>();
        checks.put("java", () -> JavaCheck.run(situation));
        checks.put("node", () -> NodeCheck.run(situation, visits.join()));
        checks.put("ports", () -> PortsCheck.run(situation));
        checks.put("reachability", () -> ReachabilityCheck.run(situation, visits::join));
        checks.put("clocks", () -> ClocksCheck.run(visits.join()));
        checks.put("disk", () -> DiskCheck.run(situation));
        checks.put("permissions", () -> PermissionsCheck.run(situation));
        checks.put("certificates", () -> CertificatesCheck.run(situation, Instant.now()));
        checks.put("gpus", () -> GpusCheck.run(situation, visits::join));
        checks.put("cgroups", () -> CgroupsCheck.run(situation, visits.join()));

        Duration probes = situation.settings().map(Settings::probeTimeout).orElse(Duration.ZERO);
        Map<String, List<Finding>> report = new LinkedHashMap<>(first);
        report.putAll(run(checks, PATIENCE.plus(probes.multipliedBy(2))));
        return report;
    }

    static Map<String, List<Finding>> run(Map<String, Supplier<List<Finding>>> checks, Duration limit) {
        Map<String, CompletableFuture<List<Finding>>> running = new LinkedHashMap<>();
        checks.forEach(
                (name, check) -> running.put(name, begin(check).orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)));
        Map<String, List<Finding>> report = new LinkedHashMap<>();
        running.forEach((name, check) -> report.put(name, outcome(check, limit)));
        return report;
    }

    private static List<Finding> outcome(CompletableFuture<List<Finding>> check, Duration limit) {
        try {
            return check.join();
        } catch (CompletionException failure) {
            return List.of(
                    failure.getCause() instanceof TimeoutException
                            ? Finding.failed(
                                    "The check did not end within " + Durations.format(limit) + ".",
                                    "Look for a disk, a name server or a driver that hangs: `df` and `sudo dmesg | tail`.")
                            : Finding.failed(
                                    "The check broke off: " + failure.getCause(),
                                    "Mend what else has failed, and run `berth doctor` again."));
        }
    }

    private static <T> CompletableFuture<T> begin(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> {
            Thread thread = new Thread(task, "berth-doctor");
            thread.setDaemon(true);
            thread.start();
        });
    }
}
